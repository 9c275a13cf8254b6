#pragma once

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>

namespace mrmpi {

inline std::optional<std::string_view> environment_text(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) return std::nullopt;
  return value;
}

/// The number that the variable `name` starts with. Returns nothing if it is unset or has none.
inline std::optional<std::uint64_t> environment_number(const char* name) {
  const std::string_view text = environment_text(name).value_or("");
  std::uint64_t number = 0;
  const bool parsed =
      std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  return parsed ? std::optional(number) : std::nullopt;
}

}  // namespace mrmpi
