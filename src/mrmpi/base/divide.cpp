#include "mrmpi/base/divide.hpp"

namespace mrmpi {

namespace {

/// Where shares start when each is filled up to `cap`. Gives up once there are over `most`.
std::vector<std::uint64_t> fill(std::span<const Load> loads, std::uint64_t cap, std::size_t most) {
  std::vector<std::uint64_t> starts = {0};
  std::uint64_t begin = 0;
  for (const Load& load : loads) {
    const std::uint64_t end = begin + load.weight;
    if (end - starts.back() > cap && load.weight > 0) {
      const bool full = begin - starts.back() >= cap;
      if (begin > starts.back() && (full || !load.cuttable)) starts.push_back(begin);
      while (load.cuttable && end - starts.back() > cap && starts.size() <= most) {
        starts.push_back(starts.back() + cap);
      }
    }
    if (starts.size() > most) break;
    begin = end;
  }
  return starts;
}

}  // namespace

std::vector<std::uint64_t> divide(std::span<const Load> loads, std::size_t shares) {
  std::uint64_t total = 0;
  for (const Load& load : loads) total += load.weight;
  std::uint64_t too_small = 0;
  std::uint64_t enough = total;
  while (enough - too_small > 1 + enough / (64 * shares) / 64) {
    const std::uint64_t cap = too_small + (enough - too_small) / 2;
    (fill(loads, cap, shares).size() <= shares ? enough : too_small) = cap;
  }
  std::vector<std::uint64_t> boundaries = fill(loads, enough, shares);
  boundaries.resize(shares + 1, total);
  return boundaries;
}

}  // namespace mrmpi
