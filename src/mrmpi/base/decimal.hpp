#pragma once

#include <bit>
#include <cstdint>

#include "mrmpi/base/padded.hpp"

namespace mrmpi {

/// The bytes that put_decimal may touch.
inline constexpr std::size_t kDecimalRoom = 24;

namespace detail {

inline constexpr std::uint64_t kEightDigits = 100'000'000;
inline constexpr std::uint64_t kAsciiZeros = 0x3030303030303030;

/// The eight digits of `value`, one to a byte with the first in the lowest. Each step divides all
/// lanes at once, by multiplying.
inline std::uint64_t spread_digits(std::uint64_t value) {
  const std::uint64_t high = static_cast<std::uint32_t>(value) / 10'000;
  const std::uint64_t fours = high | (value - high * 10'000) << 32U;
  const std::uint64_t hundreds = (fours * 5243 >> 19U) & 0x0000007f0000007f;
  const std::uint64_t twos = hundreds | (fours - hundreds * 100) << 16U;
  const std::uint64_t tens = (twos * 103 >> 10U) & 0x000f000f000f000f;
  return tens | (twos - tens * 10) << 8U;
}

inline char* put_short_decimal(char* out, std::uint64_t value) {
  const std::uint64_t digits = spread_digits(value);
  const auto zero_bits = static_cast<unsigned>(std::countr_zero(digits | 1ULL << 56U)) & ~7U;
  store(out, (digits | kAsciiZeros) >> zero_bits);
  return out + 8 - zero_bits / 8;
}

inline char* put_eight_digits(char* out, std::uint64_t value) {
  store(out, spread_digits(value % kEightDigits) | kAsciiZeros);
  return out + 8;
}

}  // namespace detail

/// Writes `value` with no branch on its number of digits, which std::to_chars mispredicts.
inline char* put_decimal(char* out, std::uint64_t value) {
  using detail::kEightDigits;
  if (value < kEightDigits) return detail::put_short_decimal(out, value);
  const std::uint64_t high = value / kEightDigits;
  out = high < kEightDigits
            ? detail::put_short_decimal(out, high)
            : detail::put_eight_digits(detail::put_short_decimal(out, high / kEightDigits), high);
  return detail::put_eight_digits(out, value);
}

}  // namespace mrmpi
