#pragma once

#include <span>
#include <vector>

#include "sources/framed_reader.hpp"

namespace mrmpi {

class World;

/// Where a split starts inside a file that needs a Framer.
struct SplitStart {
  std::uint32_t file = 0;
  std::uint64_t offset = 0;
};

/// Collective. For each of `starts`, which are in input order, where the first frame at or after it
/// starts. That is 0 after a part of the file that can't be read.
///
/// Whether a byte lies in a quoted cell or a JSON string depends on all before it. So each rank
/// takes some starts, and frames their text as if a frame began where that text does. Framers soon
/// fall into step. The rank then begins again at the frame where the rank before it ended, until
/// it meets its own first findings. That is repeated until nothing changes, and so is exact.
std::vector<std::uint64_t> search_frames(World& world, std::span<const SplitStart> starts,
                                         FramedReader& reader);

}  // namespace mrmpi
