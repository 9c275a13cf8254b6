#pragma once

#include <charconv>
#include <cstdint>
#include <sstream>
#include <string_view>
#include <type_traits>
#include <vector>

#include "mrmpi/base/decimal.hpp"
#include "mrmpi/base/error.hpp"
#include "mrmpi/base/padded.hpp"
#include "mrmpi/base/sink.hpp"

namespace mrmpi {

/// Text on its way to a sink, formatted in place.
class TextBuffer {
 public:
  /// How much may be written at cursor() before commit().
  static constexpr std::size_t kRoom = 1024;

  explicit TextBuffer(Sink& sink, std::size_t capacity = 256 * 1024)
      : sink_(sink), bytes_(capacity + kRoom), at_(bytes_.data()), full_(at_ + capacity) {}

  [[nodiscard]] char* cursor() const { return at_; }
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
    } else if constexpr (std::is_arithmetic_v<T>) {
      commit(std::to_chars(at_, at_ + kRoom, value).ptr);
    } else if constexpr (requires(std::ostream & stream) { stream << value; }) {
      std::ostringstream stream;
      stream << value;
      append(stream.str());
    } else {
      throw UsageError("the job's keys or values can't be written as text: they lack operator<<");
    }
    return *this;
  }

  void flush() {
    sink_.write({bytes_.data(), at_});
    at_ = bytes_.data();
  }

 private:
  void append(std::string_view text) {
    while (!text.empty()) {
      const std::size_t count = std::min(text.size(), static_cast<std::size_t>(full_ - at_));
      commit(std::copy_n(text.data(), count, at_));
      text.remove_prefix(count);
    }
  }

  Sink& sink_;
  std::vector<char> bytes_;
  char* at_;
  char* full_;
};

}  // namespace mrmpi
