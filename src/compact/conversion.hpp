#pragma once

#include <filesystem>
#include <memory>

#include "compact/index.hpp"

namespace mrmpi::compact {

/// Opens any index. A text index is converted first: see derived_tables().
std::unique_ptr<Index> open_index(const std::filesystem::path& folder,
                                  const std::filesystem::path& scratch);

}  // namespace mrmpi::compact
