#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace mrmpi {

/// A stretch of work.
struct Load {
  std::uint64_t weight = 0;
  bool cuttable = false;
};

/// Deals loads, in order, into `shares` contiguous shares so that the fullest is nearly as light as
/// it can be. A load that can't be cut and outweighs a share stands alone, and the rest is divided
/// around it. Returns the shares + 1 boundaries, as sums of the weight before them.
std::vector<std::uint64_t> divide(std::span<const Load> loads, std::size_t shares);

}  // namespace mrmpi
