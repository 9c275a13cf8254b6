#include "documents/markup.hpp"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "text/lines.hpp"

namespace mrmpi {

namespace {

constexpr std::size_t kLongestEntity = 10;

/// HTML's names for U+00C0 to U+00FF, in order.
constexpr auto kLatin1Letters = std::to_array<std::string_view>(
    {"Agrave", "Aacute", "Acirc",  "Atilde", "Auml",   "Aring",  "AElig", "Ccedil",
     "Egrave", "Eacute", "Ecirc",  "Euml",   "Igrave", "Iacute", "Icirc", "Iuml",
     "ETH",    "Ntilde", "Ograve", "Oacute", "Ocirc",  "Otilde", "Ouml",  "times",
     "Oslash", "Ugrave", "Uacute", "Ucirc",  "Uuml",   "Yacute", "THORN", "szlig",
     "agrave", "aacute", "acirc",  "atilde", "auml",   "aring",  "aelig", "ccedil",
     "egrave", "eacute", "ecirc",  "euml",   "igrave", "iacute", "icirc", "iuml",
     "eth",    "ntilde", "ograve", "oacute", "ocirc",  "otilde", "ouml",  "divide",
     "oslash", "ugrave", "uacute", "ucirc",  "uuml",   "yacute", "thorn", "yuml"});

/// XML's, the commonest of HTML's, and TREC's own two.
constexpr auto kSigns = std::to_array<std::pair<std::string_view, char32_t>>(
    {{"amp", '&'},    {"lt", '<'},      {"gt", '>'},     {"quot", '"'},   {"apos", '\''},
     {"nbsp", ' '},   {"hyph", '-'},    {"blank", ' '},  {"lsquo", U'‘'}, {"rsquo", U'’'},
     {"ldquo", U'“'}, {"rdquo", U'”'},  {"ndash", U'–'}, {"mdash", U'—'}, {"hellip", U'…'},
     {"bull", U'•'},  {"middot", U'·'}, {"copy", U'©'},  {"reg", U'®'},   {"sect", U'§'},
     {"para", U'¶'},  {"shy", 0xad}});

/// 0 if the entity is unknown.
char32_t character_named(std::string_view name) {
  if (name.starts_with('#')) {
    const bool is_hex = name.starts_with("#x") || name.starts_with("#X");
    std::uint32_t code = 0;
    const bool is_number =
        std::from_chars(name.data() + (is_hex ? 2 : 1), name.end(), code, is_hex ? 16 : 10).ptr ==
        name.end();
    return is_number && code <= 0x10ffff && !U_IS_SURROGATE(code) ? code : 0;
  }
  for (const auto& [sign, code] : kSigns) {
    if (same_but_for_case(name, sign)) return code;
  }
  const auto* letter = std::ranges::find(kLatin1Letters, name);
  return letter == kLatin1Letters.end()
             ? 0
             : 0xc0 + static_cast<char32_t>(letter - kLatin1Letters.begin());
}

bool is_letter(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z'); }

}  // namespace

PaddedView Tag::attribute(std::string_view wanted) const {
  for (std::size_t at = 0, last = 0; (at = text.find('=', at + 1)) != text.npos; last = at) {
    const PaddedView before = trim(text.substr(last, at - last));
    if (!same_but_for_case(before.substr(before.find_last_of(" \t\r\n") + 1), wanted)) continue;
    const PaddedView value = trim(text.substr(at + 1));
    if (value[0] != '"' && value[0] != '\'')
      return value.substr(0, value.find_first_of(" \t\r\n>"));
    return value.substr(0, value.find(value[0], 1)).substr(1);
  }
  return {};
}

std::optional<Tag> read_tag(PaddedView text) {
  if (text.size() < 3 || text[0] != '<') return std::nullopt;
  const bool is_declaration = text[1] == '!' || text[1] == '?';
  if (!is_declaration && !is_letter(text[text[1] == '/' ? 2 : 1])) return std::nullopt;
  if (text.starts_with("<!--")) {
    // Another comment's start ends the search, which keeps a text of unclosed ones linear.
    const std::size_t end = text.substr(0, text.find("<!--", 1)).find("-->");
    if (end != text.npos) return Tag{text.substr(0, end + 3), {}};
  }
  const auto* close = std::find_if(text.begin() + 1, text.end(),
                                   [](char byte) { return byte == '<' || byte == '>'; });
  if (close == text.end() || *close == '<') return std::nullopt;
  const PaddedView tag = text.substr(0, static_cast<std::size_t>(close + 1 - text.begin()));
  if (is_declaration) return Tag{tag, {}};
  const auto* name_end = std::find_if(text.begin() + 2, close,
                                      [](char byte) { return is_space(byte) || byte == '/'; });
  // Several words with no attribute's = are prose, as in "x<y and so z>3".
  if (std::count_if(name_end, close, is_space) > 2 && tag.find('=') == tag.npos)
    return std::nullopt;
  return Tag{tag, {text.data() + 1, static_cast<std::size_t>(name_end - text.begin() - 1)}};
}

char* copy_without_entities(PaddedView text, char* to) {
  while (true) {
    const PaddedView plain = text.substr(0, text.find('&'));
    to = std::copy(plain.begin(), plain.end(), to);
    text.remove_prefix(plain.size());
    if (text.empty()) return to;
    const std::size_t end = text.substr(0, kLongestEntity).find(';');
    const char32_t code = end == text.npos ? 0 : character_named(text.substr(1, end - 1));
    std::size_t size = 0;
    U8_APPEND_UNSAFE(reinterpret_cast<std::uint8_t*>(to), size, code != 0 ? code : U'&');
    to += size;
    text.remove_prefix(code != 0 ? end + 1 : 1);
  }
}

}  // namespace mrmpi
