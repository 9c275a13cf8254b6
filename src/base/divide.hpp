#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace mrmpi {

/// `number * times / over`, rounded down. Only the result need fit in 64 bits.
inline std::uint64_t scaled(std::uint64_t number, std::uint64_t times, std::uint64_t over) {
  return static_cast<std::uint64_t>(__uint128_t{number} * times / over);
}

/// Deals weights, in order, into contiguous shares, so that the share which takes longest is nearly
/// as quick as it can be. Share i is worked off at speeds[i], of which the greatest is 1. It has
/// the weights from index result[i] up to result[i + 1].
std::vector<std::size_t> divide(std::span<const std::uint64_t> weights,
                                std::span<const double> speeds);

/// divide() for `shares` shares of equal speed.
inline std::vector<std::size_t> divide(std::span<const std::uint64_t> weights, std::size_t shares) {
  return divide(weights, std::vector(shares, 1.0));
}

}  // namespace mrmpi
