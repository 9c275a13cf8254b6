#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace mrmpi {

/// How many readable bytes, of any value, follow a PaddedView.
inline constexpr std::size_t kPadding = 64;

/// Text that vector code may read past the end of. Input reaches jobs in this form, and keys given
/// in it are emitted fastest.
class PaddedView : public std::string_view {
 public:
  PaddedView() : std::string_view(kNothing) {}
  /// The caller vouches for kPadding readable bytes after data[size - 1].
  PaddedView(const char* data, std::size_t size) : std::string_view(data, size) {}

  [[nodiscard]] PaddedView substr(std::size_t from, std::size_t count = npos) const {
    const std::string_view part = std::string_view::substr(from, count);
    return {part.data(), part.size()};
  }

 private:
  static constexpr char kNothing[kPadding] = {};
};

/// Copies `from`, and may write up to kUsual bytes past it. Returns the end of the copy. It is
/// quickest if few texts are longer than kUsual.
template <std::size_t kUsual = kPadding>
char* copy_padded(PaddedView from, char* to) {
  static_assert(kUsual <= kPadding);
  if (from.size() <= kUsual) [[likely]] {
    std::memcpy(to, from.data(), kUsual);
  } else {
    std::memcpy(to, from.data(), from.size());
  }
  return to + from.size();
}

/// Owns padded bytes. Views of it last until it next changes.
class PaddedString {
 public:
  PaddedString() = default;
  explicit PaddedString(std::string_view text) { assign(text); }

  /// Sets the size, keeping the present bytes, and returns a pointer to the first byte.
  char* resize(std::size_t size) {
    if (size + kPadding > bytes_.size()) [[unlikely]] {
      grow(size + size / 4 + 2 * kPadding);
    }
    size_ = size;
    return bytes_.data();
  }
  void append(std::string_view text) {
    const std::size_t at = size_;
    std::copy_n(text.data(), text.size(), resize(at + text.size()) + at);
  }
  PaddedView assign(std::string_view text) {
    size_ = 0;
    append(text);
    return view();
  }
  PaddedView assign(PaddedView text) {
    copy_padded(text, resize(text.size()));
    return view();
  }
  void clear() { size_ = 0; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] PaddedView view() const { return {bytes_.data(), size_}; }

 private:
  [[gnu::noinline]] void grow(std::size_t capacity) {
    bytes_.reserve(capacity);
    bytes_.resize(capacity);
  }

  std::vector<char> bytes_ = std::vector<char>(2 * kPadding);
  std::size_t size_ = 0;
};

/// Starts to bring memory into the cache.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // Without an effect, GCC deletes a loop that only prefetches.
}

/// An unaligned read.
template <class T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

/// An unaligned write.
template <class T>
void store(void* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
}

/// Loads a Mask from byte `skip` of a 32-byte pattern: `count` bytes of ones, and then zeros.
template <class Mask>
Mask leading_ones(std::size_t count, std::size_t skip = 0) {
  alignas(64) static constexpr std::uint64_t kOnesThenZeros[8] = {~0ULL, ~0ULL, ~0ULL, ~0ULL};
  return load<Mask>(reinterpret_cast<const char*>(kOnesThenZeros) + 32 - count + skip);
}

/// How many bytes `a` and `b` share at their start, given that they share the first `known`.
inline std::size_t common_prefix(PaddedView a, PaddedView b, std::size_t known = 0) {
  const std::size_t most = std::min(a.size(), b.size());
  const auto differences = [&](std::size_t at) {
    return load<std::uint64_t>(a.data() + at) ^ load<std::uint64_t>(b.data() + at);
  };
  // Sixteen bytes a step, with no branch on where in them the first difference is.
  for (std::size_t at = known; at < most; at += 16) {
    const std::uint64_t first = differences(at);
    const std::uint64_t in_second = first == 0 ? UINT64_MAX : 0;
    if (const std::uint64_t bits = first | (differences(at + 8) & in_second); bits != 0) {
      const auto bytes = static_cast<std::size_t>(std::countr_zero(bits)) / 8;
      return std::min(most, at + (in_second & 8U) + bytes);
    }
  }
  return most;
}

// A varint of n bytes, n up to 8, is the little-endian number (value * 2 + 1) << (n - 1). A zero
// byte is followed by a whole 8-byte value. Both directions touch up to kVarintRoom bytes.

static_assert(std::endian::native == std::endian::little);

inline constexpr std::size_t kVarintRoom = 9;

namespace detail {

/// Indexed by a value's highest set bit: {2^(n - 1), n}, where n is its varint's size in bytes.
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
