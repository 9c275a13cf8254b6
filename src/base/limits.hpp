#pragma once

#include <cstdint>

#include "mrmpi/detail/units.hpp"

namespace mrmpi {

/// The longest token or key, and the longest line. A small --memory lowers both.
inline constexpr std::uint64_t kTokenLimitBytes = 16 * kMiB;
inline constexpr std::uint64_t kLineLimitBytes = 256 * kMiB;

/// How much of a file Settings::keep_whole sees.
inline constexpr std::uint64_t kHeadBytes = 4 * kKiB;

}  // namespace mrmpi
