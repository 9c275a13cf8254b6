#include "mrmpi/index/postings.hpp"

#include <algorithm>

namespace mrmpi {

namespace {

bool is_special(char byte, char separator) {
  return static_cast<std::uint8_t>(byte) < 0x20 || byte == 0x7f || byte == '%' || byte == separator;
}

}  // namespace

bool needs_escaping(std::string_view name, const PostingSyntax& syntax) {
  return std::ranges::any_of(name, [&](char byte) { return is_special(byte, syntax.separator); });
}

PaddedView escape_name(std::string_view name, const PostingSyntax& syntax, PaddedString& buffer) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  char* const start = buffer.resize(3 * name.size());
  char* out = start;
  for (const char byte : name) {
    if (is_special(byte, syntax.separator)) {
      const auto code = static_cast<std::uint8_t>(byte);
      *out++ = '%';
      *out++ = kDigits[code / 16];
      *out++ = kDigits[code % 16];
    } else {
      *out++ = byte;
    }
  }
  buffer.resize(static_cast<std::size_t>(out - start));
  return buffer.view();
}

}  // namespace mrmpi
