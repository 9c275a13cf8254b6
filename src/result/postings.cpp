#include "result/postings.hpp"

#include <algorithm>
#include <charconv>

namespace mrmpi {

namespace {

bool is_special(char byte, char separator) {
  return (static_cast<std::uint8_t>(byte) < 0x20) | (byte == 0x7f) | (byte == '%') |
         (byte == separator);
}

}  // namespace

std::optional<Postings> postings_named(std::string_view name) {
  const auto* const syntax = std::ranges::find(kPostingSyntaxes, name, &PostingSyntax::name);
  if (syntax == kPostingSyntaxes.end()) return std::nullopt;
  return static_cast<Postings>(syntax - kPostingSyntaxes.begin());
}

bool needs_escaping(std::string_view name, const PostingSyntax& syntax) {
  // With no early exit, it compiles to vector code.
  std::uint8_t found = 0;
  for (const char byte : name)
    found |= static_cast<std::uint8_t>(is_special(byte, syntax.separator));
  return found != 0;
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

std::string escape_name(std::string_view name, char separator) {
  PostingSyntax syntax = {};
  syntax.separator = separator;
  PaddedString buffer;
  return std::string(escape_name(name, syntax, buffer));
}

std::string_view unescape_name(std::string_view escaped, std::string& buffer) {
  if (escaped.find('%') == std::string_view::npos) return escaped;
  buffer.clear();
  for (std::size_t at = 0; at < escaped.size(); ++at) {
    auto byte = static_cast<std::uint8_t>(escaped[at]);
    if (std::uint8_t code = 0;
        byte == '%' && at + 2 < escaped.size() &&
        std::from_chars(&escaped[at + 1], escaped.data() + at + 3, code, 16).ptr ==
            escaped.data() + at + 3) {
      byte = code;
      at += 2;
    }
    buffer += static_cast<char>(byte);
  }
  return buffer;
}

}  // namespace mrmpi
