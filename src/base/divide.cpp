#include "base/divide.hpp"

#include <numeric>
#include <optional>

namespace mrmpi {

namespace {

/// The index at which each share starts, when each is filled up to `cap` times its speed. Returns
/// nothing if the shares can't hold all the weights. A weight over `cap` gets a share of full speed
/// to itself.
std::optional<std::vector<std::size_t>> fill(std::span<const std::uint64_t> weights,
                                             std::span<const double> speeds, std::uint64_t cap) {
  std::vector<std::size_t> starts = {0};
  std::uint64_t load = 0;
  for (std::size_t i = 0; i < weights.size(); load += weights[i++]) {
    for (;; load = 0) {
      const double speed = speeds[starts.size() - 1];
      if ((load == 0 && speed == 1) ||
          static_cast<double>(load + weights[i]) <= speed * static_cast<double>(cap))
        break;
      if (starts.size() == speeds.size()) return std::nullopt;
      starts.push_back(i);
    }
  }
  return starts;
}

}  // namespace

std::vector<std::size_t> divide(std::span<const std::uint64_t> weights,
                                std::span<const double> speeds) {
  std::uint64_t too_small = 0;
  std::uint64_t enough = std::reduce(weights.begin(), weights.end());
  while (enough - too_small > 1 + enough / 4096) {
    const std::uint64_t cap = too_small + (enough - too_small) / 2;
    (fill(weights, speeds, cap) ? enough : too_small) = cap;
  }
  std::vector<std::size_t> starts = fill(weights, speeds, enough).value();
  starts.resize(speeds.size() + 1, weights.size());
  return starts;
}

}  // namespace mrmpi
