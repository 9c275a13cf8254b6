#pragma once

#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace mrmpi {

/// Whether `bytes` are valid UTF-8 and hold no NUL.
bool is_clean_utf8(std::string_view bytes);

/// Returns the character at `at` and moves past it. It is negative for bytes that aren't UTF-8.
inline UChar32 take_character(std::string_view text, std::size_t& at) {
  UChar32 code = 0;
  U8_NEXT(reinterpret_cast<const std::uint8_t*>(text.data()), at, text.size(), code);
  return code;
}

inline bool is_ascii(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](char byte) { return static_cast<signed char>(byte) >= 0; });
}

}  // namespace mrmpi
