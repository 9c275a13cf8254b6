#pragma once

#include <filesystem>

namespace mrmpi {

/// The file that this library was loaded from.
std::filesystem::path library_path();

}  // namespace mrmpi
