#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mrmpi/base/padded.hpp"
#include "mrmpi/text/scan.hpp"

namespace mrmpi {

/// Full Unicode lowercasing, whatever the locale. Bytes that aren't UTF-8 stay as they are.
std::string lowercase(std::string_view word);

/// Lowers whole windows of text at once, leaving every character at its offset.
class WindowLowercaser {
 public:
  WindowLowercaser();

  /// Valid until the next call. Irregular capitals, whose lower case has another length (İ) or
  /// depends on the word (Σ), are left for lowercase().
  PaddedView lower(PaddedView text);
  /// Whether the last text had an irregular capital.
  [[nodiscard]] bool left_capitals() const { return left_capitals_; }

 private:
  void lower_beyond_ascii(char* text, std::size_t size);
  void lower_character(char* bytes, std::size_t available);

  /// By code point, the two bytes of its lower case, or 0 if it is irregular.
  std::array<std::uint16_t, 0x800> two_byte_lower_{};
  OffsetBuffer leads_;
  PaddedString lowered_;
  bool left_capitals_ = false;
};

}  // namespace mrmpi
