#include "text/simple_words.hpp"

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <string>

#include "base/utf8.hpp"

namespace mrmpi {

namespace {

/// ICU has rules of its own for these scripts, whatever a character's Word_Break property says.
bool is_cut_by_dictionary(UChar32 code) {
  const std::int32_t script = u_getIntPropertyValue(code, UCHAR_SCRIPT);
  return script == USCRIPT_HAN || script == USCRIPT_HIRAGANA || script == USCRIPT_HANGUL ||
         u_hasBinaryProperty(code, UCHAR_IDEOGRAPHIC) != 0 ||
         u_getIntPropertyValue(code, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT;
}

}  // namespace

SimpleWords::SimpleWords(WordBreaker& icu) : icu_(icu) {
  for (UChar32 code = 0; code < 0x80; ++code) {
    const auto byte = static_cast<char>(code);
    const auto add_to = [&](ByteSet& set) { set = set.with({&byte, 1}); };
    const Kind kind = kinds_[code] = classify(code, {&byte, 1});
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

SimpleWords::Kind SimpleWords::classify(UChar32 code, std::string_view bytes) {
  if (code == '_') return Kind::underscore;
  if (code >= '0' && code <= '9') return Kind::digit;
  if (code < 0x80) return ask_icu(bytes);
  if (cjk_.takes(code)) return Kind::cjk;
  if (code == kZeroWidthSpace || is_cut_by_dictionary(code)) return Kind::complex;
  switch (u_getIntPropertyValue(code, UCHAR_WORD_BREAK)) {
    case U_WB_ALETTER:
      return Kind::letter;
    case U_WB_NUMERIC:
      return Kind::digit;
    case U_WB_MIDLETTER:
    case U_WB_MIDNUM:
    case U_WB_MIDNUMLET:
      return ask_icu(bytes);
    case U_WB_OTHER:
    case U_WB_WSEGSPACE:
      return Kind::other;
    default:
      return Kind::complex;
  }
}

SimpleWords::Kind SimpleWords::ask_icu(std::string_view character) {
  if (icu_.is_one_word(character)) return Kind::letter;
  const auto joins = [&](char side) {
    return icu_.is_one_word(side + std::string(character) + side);
  };
  if (joins('a')) return joins('1') ? Kind::joins_either : Kind::joins_letters;
  return joins('1') ? Kind::joins_digits : Kind::other;
}

inline SimpleWords::Kind SimpleWords::read(std::string_view chunk, std::size_t& at) {
  if (at == chunk.size()) return Kind::other;
  const std::size_t start = at;
  const UChar32 code = take_character(chunk, at);
  if (code < 0 || code >= std::ssize(kinds_)) return Kind::complex;
  if (kinds_[code] == Kind::unknown) [[unlikely]] {
    kinds_[code] = classify(code, chunk.substr(start, at - start));
  }
  return kinds_[code];
}

std::uint32_t* SimpleWords::find(std::string_view chunk, std::uint32_t* edges) {
  bool in_word = false;
  std::size_t next = 0;
  Kind before = Kind::other;
  Kind kind = read(chunk, next);
  for (std::size_t at = 0; at < chunk.size();) {
    if (kind == Kind::complex) return nullptr;
    std::size_t end = next;
    Kind after = read(chunk, next);
    for (; kind == Kind::cjk && after == Kind::cjk; after = read(chunk, next)) end = next;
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
    if (kind == Kind::cjk) {
      // An underscore joins katakana.
      if (before == Kind::underscore || after == Kind::underscore) return nullptr;
      edges = cjk_.find(chunk.substr(at, end - at), static_cast<std::uint32_t>(at), edges);
    }
    before = kind;
    kind = after;
    at = end;
  }
  if (in_word) *edges++ = static_cast<std::uint32_t>(chunk.size());
  return edges;
}

}  // namespace mrmpi
