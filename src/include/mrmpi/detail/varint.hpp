#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "mrmpi/detail/padded.hpp"

// A varint of n bytes, n up to 8, is the little-endian number (value * 2 + 1) << (n - 1). A zero
// byte is followed by a whole 8-byte value. Both directions touch up to kVarintRoom bytes.

namespace mrmpi {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::size_t kVarintRoom = 9;

namespace detail {

/// By the place of a value's top bit: 2 to the power of n - 1, and n.
inline constexpr auto kVarintShapes = [] {
  std::array<std::array<std::uint8_t, 2>, 56> shapes{};
  for (unsigned bit = 0; bit < shapes.size(); ++bit) {
    shapes[bit] = {static_cast<std::uint8_t>(1U << bit / 7),
                   static_cast<std::uint8_t>(bit / 7 + 1)};
  }
  return shapes;
}();

}  // namespace detail

inline char* put_varint(char* out, std::uint64_t value) {
  if ((value >> 56U) != 0) [[unlikely]] {
    *out = 0;
    store(out + 1, value);
    return out + 9;
  }
  const auto [factor, size] =
      detail::kVarintShapes[63U ^ static_cast<unsigned>(std::countl_zero(value | 1U))];
  store(out, (value * 2 + 1) * factor);
  return out + size;
}

inline std::uint64_t take_varint(const char*& in) {
  const auto word = load<std::uint64_t>(in);
  if ((word & 0xffU) == 0) [[unlikely]] {
    in += 9;
    return load<std::uint64_t>(in - 8);
  }
  const auto size = static_cast<unsigned>(std::countr_zero(word)) + 1;
  in += size;
  return word << (64 - 8 * size) >> (64 - 7 * size);
}

/// The same encoding, quicker where nearly all values are under 128.
inline char* put_small_varint(char* out, std::uint64_t value) {
  if (value >= 128) [[unlikely]] {
    return put_varint(out, value);
  }
  *out = static_cast<char>(value * 2 + 1);
  return out + 1;
}

inline std::uint64_t take_small_varint(const char*& in) {
  const auto first = static_cast<std::uint8_t>(*in);
  if ((first & 1U) == 0) [[unlikely]] {
    return take_varint(in);
  }
  ++in;
  return first >> 1U;
}

}  // namespace mrmpi
