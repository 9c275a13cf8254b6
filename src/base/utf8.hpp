#pragma once

#include <algorithm>
#include <string_view>

namespace mrmpi {

/// Whether `bytes` are valid UTF-8 and hold no NUL.
bool is_clean_utf8(std::string_view bytes);

inline bool is_ascii(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](char byte) { return static_cast<signed char>(byte) >= 0; });
}

}  // namespace mrmpi
