#pragma once

#include <charconv>
#include <cstring>
#include <optional>
#include <string_view>

#include "mrmpi/detail/error.hpp"

namespace mrmpi {

/// Parses all of `text` as a T. Returns nothing if it doesn't fit, or has a plus, a space or any
/// other stray byte.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Reads true, yes, on and 1, or their opposites, in any case. Throws UsageError for other `text`.
inline bool parse_switch(std::string_view name, const std::string& text) {
  bool value = false;
  for (const char* word : {"true", "false", "yes", "no", "on", "off", "1", "0"}) {
    value = !value;
    if (strcasecmp(text.c_str(), word) == 0) return value;
  }
  throw UsageError(std::string(name) + " takes true or false, not \"" + printable(text) + '"');
}

}  // namespace mrmpi
