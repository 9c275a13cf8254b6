#include "text/simple_words.hpp"

#include <unicode/uchar.h>

#include <string>

#include "base/utf8.hpp"

namespace mrmpi {

SimpleWords::SimpleWords(WordBreaker& icu) {
  for (std::size_t code = 0; code < ascii_.size(); ++code) {
    const auto byte = static_cast<char>(code);
    const auto add_to = [&](ByteSet& set) { set = set.with({&byte, 1}); };
    const Kind kind = ascii_[code] = ask(icu, byte);
    if (kind == Kind::letter || kind == Kind::digit) {
      add_to(classes_.plain);
    } else if (kind == Kind::underscore) {
      add_to(classes_.plain_inside);
    } else if (kind == Kind::other && byte != '"') {  // Hebrew has " inside words,
      add_to(classes_.separators);
    } else if (byte != '\'') {  // and ' even at their ends.
      add_to(classes_.joiners);
    }
  }
}

SimpleWords::Kind SimpleWords::ask(WordBreaker& icu, char byte) {
  if (byte == '_') return Kind::underscore;
  if (byte >= '0' && byte <= '9') return Kind::digit;
  if (icu.is_one_word({&byte, 1})) return Kind::letter;
  const bool letters = icu.is_one_word(std::string{'a', byte, 'a'});
  const bool digits = icu.is_one_word(std::string{'1', byte, '1'});
  if (letters) return digits ? Kind::joins_either : Kind::joins_letters;
  return digits ? Kind::joins_digits : Kind::other;
}

inline SimpleWords::Kind SimpleWords::read(std::string_view chunk, std::size_t& at) const {
  if (at == chunk.size()) return Kind::other;
  const UChar32 code = take_character(chunk, at);
  if (code < 0) return Kind::complex;
  if (code < 0x80) return ascii_[code];
  // Other blocks have scripts that ICU cuts by dictionary, whatever their property says.
  if (code >= 0x800 && (code < 0x1e00 || code >= 0x2070)) return Kind::complex;
  if (code == kZeroWidthSpace) return Kind::complex;
  switch (u_getIntPropertyValue(code, UCHAR_WORD_BREAK)) {
    case U_WB_ALETTER:
      return Kind::letter;
    case U_WB_MIDNUMLET:
      return Kind::joins_either;
    case U_WB_OTHER:
      return Kind::other;
    default:
      return Kind::complex;
  }
}

std::uint32_t* SimpleWords::find(std::string_view chunk, std::uint32_t* edges) const {
  bool in_word = false;
  std::size_t next = 0;
  Kind before = Kind::other;
  Kind kind = read(chunk, next);
  for (std::size_t at = 0; at < chunk.size();) {
    if (kind == Kind::complex) return nullptr;
    const std::size_t end = next;
    const Kind after = read(chunk, next);
    const auto joins = [&](Kind neighbours, Kind joiner) {
      return (kind == joiner || kind == Kind::joins_either) && before == neighbours &&
             after == neighbours;
    };
    const auto is_solid = [](Kind of) { return of >= Kind::letter && of <= Kind::underscore; };
    const bool inside = kind == Kind::underscore
                            ? in_word || is_solid(after)
                            : is_solid(kind) || joins(Kind::letter, Kind::joins_letters) ||
                                  joins(Kind::digit, Kind::joins_digits);
    if (inside != in_word) *edges++ = static_cast<std::uint32_t>(at);
    in_word = inside;
    before = kind;
    kind = after;
    at = end;
  }
  if (in_word) *edges++ = static_cast<std::uint32_t>(chunk.size());
  return edges;
}

}  // namespace mrmpi
