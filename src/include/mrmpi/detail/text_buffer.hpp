#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <memory>
#include <sstream>
#include <string_view>
#include <type_traits>
#include <utility>

#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/padded.hpp"

namespace mrmpi {

/// The bytes that put_decimal may touch.
inline constexpr std::size_t kDecimalRoom = 24;

namespace detail {

inline constexpr std::uint64_t kEightDigits = 100'000'000;
inline constexpr std::uint64_t kAsciiZeros = 0x3030303030303030;

/// Each number's four digits, one to a byte with the first in the lowest.
inline constexpr auto kFourDigits = [] {
  std::array<std::uint32_t, 10'000> table{};
  for (std::uint32_t n = 0; n < table.size(); ++n) {
    table[n] = n / 1000 | n / 100 % 10 << 8U | n / 10 % 10 << 16U | n % 10 << 24U;
  }
  return table;
}();

inline std::uint64_t spread_digits(std::uint64_t value) {
  const std::uint64_t high = static_cast<std::uint32_t>(value) / 10'000;
  return kFourDigits[high] | std::uint64_t{kFourDigits[value - high * 10'000]} << 32U;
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

/// Where a stream of bytes goes.
class ByteSink {
 public:
  ByteSink() = default;
  ByteSink(const ByteSink&) = delete;
  ByteSink& operator=(const ByteSink&) = delete;
  virtual ~ByteSink() = default;

  virtual void write(std::string_view bytes) = 0;
  /// Completes the stream and makes it durable. Call it once.
  virtual void finish() {}
};

template <class T>
concept Printable = requires(std::ostream& stream, const T& value) {
  stream << value;
};

/// Text on its way to a ByteSink, formatted in place.
class TextBuffer {
 public:
  /// How much may be written at cursor() before commit().
  static constexpr std::size_t kRoom = 1024;

  explicit TextBuffer(ByteSink& sink, std::size_t capacity = 256 * 1024)
      : sink_(sink), bytes_(new char[capacity + kRoom]), at_(bytes_.get()), full_(at_ + capacity) {}

  [[nodiscard]] char* cursor() const { return at_; }
  /// A loop that keeps its own copy of cursor() must call commit() once the copy reaches limit().
  [[nodiscard]] const char* limit() const { return full_; }
  void commit(char* end) {
    at_ = end;
    if (end >= full_) [[unlikely]] {
      flush();
    }
  }

  /// Adds a string, a character, a number, or anything that has an operator<<.
  template <class T>
  TextBuffer& operator<<(const T& value) {
    if constexpr (std::is_same_v<T, PaddedView>) {
      value.size() < kRoom ? commit(copy_padded(value, at_)) : append(value);
    } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      append(value);
    } else if constexpr (std::is_same_v<T, char>) {
      *at_ = value;
      commit(at_ + 1);
    } else if constexpr (std::is_unsigned_v<T>) {
      commit(put_decimal(at_, value));
    } else if constexpr (std::is_integral_v<T>) {
      commit(std::to_chars(at_, at_ + kRoom, value).ptr);
    } else if constexpr (std::is_floating_point_v<T>) {
      // The fewest digits that read back as the same number. Only extremes get an exponent.
      const bool is_plain = value == 0 || (std::abs(value) >= T(1e-7) && std::abs(value) < T(1e21));
      const auto form = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
      commit(std::to_chars(at_, at_ + kRoom, value, form).ptr);
    } else {
      static_assert(Printable<T>, "to be written as text, a type needs operator<<");
      std::ostringstream stream;
      stream << value;
      append(stream.str());
    }
    return *this;
  }

  void flush() { sink_.write({bytes_.get(), std::exchange(at_, bytes_.get())}); }

 private:
  void append(std::string_view text) {
    while (!text.empty()) {
      const std::size_t count = std::min(text.size(), static_cast<std::size_t>(full_ - at_));
      commit(std::copy_n(text.data(), count, at_));
      text.remove_prefix(count);
    }
  }

  ByteSink& sink_;
  std::unique_ptr<char[]> bytes_;  // NOLINT(*-avoid-c-arrays): a vector would touch every page
  char* at_;
  char* full_;
};

}  // namespace mrmpi
