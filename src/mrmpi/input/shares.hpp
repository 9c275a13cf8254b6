#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mrmpi/input/file_table.hpp"
#include "mrmpi/input/position.hpp"

namespace mrmpi {

/// Cuts the input into `ranks` contiguous shares of about equal work, and returns their ranks + 1
/// boundaries. `done` holds, in order, the stretches that a checkpoint has: they are light, and are
/// never cut.
std::vector<Position> share_input(const FileTable& files, std::span<const Stretch> done,
                                  std::size_t ranks);

/// About how many bytes of text a stretch holds.
std::uint64_t bytes_in(const FileTable& files, Stretch stretch);

}  // namespace mrmpi
