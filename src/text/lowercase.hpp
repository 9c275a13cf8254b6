#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mrmpi/detail/padded.hpp"
#include "text/scan.hpp"

namespace mrmpi {

/// Full Unicode lowercasing, by the rules of `language` and never of the locale. Bytes that aren't
/// UTF-8 stay as they are.
std::string lowercase(std::string_view word, const char* language = "");

/// Lowers whole windows of text at once, leaving every character at its offset.
class WindowLowercaser {
 public:
  WindowLowercaser();

  /// Returns `text` in lower case, valid until the next call. Irregular capitals, whose lower case
  /// has another length (İ) or depends on the word (Σ), are left as they are; the caller must pass
  /// their words to lowercase().
  PaddedView lower(PaddedView text);
  /// The offsets of the irregular capitals in the last text, up to kWindowBytes of them.
  [[nodiscard]] Offsets irregular_capitals() const { return irregular_; }

 private:
  void lower_beyond_ascii(char* text, std::size_t size);
  /// Returns false for an irregular capital.
  bool lower_character(char* bytes, std::size_t available) const;

  /// By code point, the two bytes of its lower case, or 0 if it is irregular.
  std::array<std::uint16_t, 0x800> two_byte_lower_{};
  OffsetBuffer leads_;
  PaddedString lowered_;
  std::vector<std::uint32_t> irregular_;
};

}  // namespace mrmpi
