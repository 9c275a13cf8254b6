#include "search/query_lexer.hpp"

#include <fmt/format.h>

#include <array>

#include "mrmpi/detail/error.hpp"
#include "text/lines.hpp"

namespace mrmpi::search {

namespace {

using Symbol = Lexer::Symbol;

/// The size of the one of `marks` that `text` starts with, or 0.
std::size_t size_of_mark(std::string_view text, std::initializer_list<std::string_view> marks) {
  const auto* found =
      std::ranges::find_if(marks, [&](auto mark) { return text.starts_with(mark); });
  return found == marks.end() ? 0 : found->size();
}

std::size_t quote_size(std::string_view text) {
  return size_of_mark(text, {"\"", "“", "”", "„", "«", "»"});
}

/// Text that is pasted from a page has these for spaces.
std::size_t space_size(std::string_view text) {
  return !text.empty() && is_space(text[0]) ? 1
                                            : size_of_mark(text, {"\u00a0", "\u202f", "\u3000"});
}

Symbol keyword_or_word(std::string_view text) {
  if (text == "AND") return Symbol::and_;
  if (text == "OR") return Symbol::or_;
  return text == "NOT" ? Symbol::not_ : Symbol::word;
}

bool is_letter(char byte) { return (byte | ' ') >= 'a' && (byte | ' ') <= 'z'; }

/// Whether `word` is like title:whale, and unlike 12:30, std::sort or http://host.
bool names_field(std::string_view word, bool is_followed) {
  const std::size_t colon = word.find(':');
  if (colon == 0 || colon == word.npos || !(is_letter(word[0]) || word[0] == '_')) return false;
  return colon + 1 == word.size() ? is_followed : word[colon + 1] != ':' && word[colon + 1] != '/';
}

}  // namespace

void Lexer::advance() {
  while (const std::size_t size = space_size(rest())) at_ += size;
  start_ = at_;
  text_.clear();
  bare_.clear();
  const std::string_view next = rest();
  const bool is_sign =
      size_of_mark(next, {"+", "-"}) > 0 && next.size() > 1 &&
      space_size(next.substr(1)) + size_of_mark(next.substr(1), {"+", "-", ")", ">", "="}) == 0;
  if (next.empty()) {
    symbol_ = Symbol::end;
  } else if (next[0] == '(' || next[0] == ')') {
    symbol_ = query_[at_++] == '(' ? Symbol::open : Symbol::close;
  } else if (is_sign) {
    symbol_ = query_[at_++] == '+' ? Symbol::plus : Symbol::minus;
  } else {
    symbol_ = quote_size(next) > 0 ? read_phrase() : read_word();
  }
}

void Lexer::fail(std::string_view fault) const {
  const std::string place =
      start_ == query_.size() ? "its end" : "`" + printable(query_.substr(start_), 40) + "`";
  throw UsageError(fmt::format("cannot read the query at {}: {}", place, fault));
}

void Lexer::take_byte() {
  static constexpr ByteSet kSpecial(R"x(()"*\+-!{}[]^~?:/&|)x");
  const bool is_escape = query_[at_] == '\\' && at_ + 1 < query_.size() &&
                         (kSpecial.contains(query_[at_ + 1]) || quote_size(rest().substr(1)) > 0);
  at_ += is_escape ? 2 : 1;
  text_ += query_[at_ - 1];
  bare_ += is_escape ? ' ' : text_.back();
}

Symbol Lexer::read_phrase() {
  const bool is_straight = query_[at_] == '"';
  // Curly quotes may stand inside straight ones.
  const bool needs_straight = is_straight && query_.find('"', at_ + 1) != query_.npos;
  for (at_ += quote_size(rest()); at_ < query_.size(); take_byte()) {
    if (quote_size(rest()) == 0 || (needs_straight && query_[at_] != '"')) continue;
    at_ += quote_size(rest());
    if (rest().starts_with('*')) fail("only a word can be a prefix; drop the quotes");
    if (size_of_mark(rest(), {"~", "^"}) > 0)
      refuse_foreign_syntax("a" + std::string(1, query_[at_]));
    return Symbol::phrase;
  }
  fail(R"(the quote is never closed; write \" for the character itself)");
}

/// A word keeps the parentheses that it opens, so that f(x) is one.
Symbol Lexer::read_word() {
  for (std::size_t depth = 0; at_ < query_.size() && space_size(rest()) == 0; take_byte()) {
    const char byte = query_[at_];
    if ((byte == '(' || quote_size(rest()) > 0) &&
        (keyword_or_word(bare_) != Symbol::word || names_field(bare_, /*is_followed=*/true))) {
      break;
    }
    if (byte == ')' && depth-- == 0) break;
    if (byte == '(') ++depth;
  }
  const bool is_prefix = bare_.ends_with('*');
  if (is_prefix) {
    text_.pop_back();
    bare_.pop_back();
  }
  refuse_foreign_syntax(bare_);
  return is_prefix ? Symbol::prefix : keyword_or_word(bare_);
}

void Lexer::refuse_foreign_syntax(std::string_view bare) const {
  const auto has = [&](auto mark) { return bare.find(mark) != bare.npos; };
  const bool is_followed = at_ < query_.size() && space_size(rest()) == 0 && query_[at_] != ')';
  const bool is_range =
      size_of_mark(bare, {"[", "{"}) > 0 && rest().find(" TO ") < rest().find_first_of("]}");
  // A question mark at the end is taken for punctuation.
  const std::size_t question = bare.find('?');
  const bool has_wildcard =
      has('*') || (question != bare.npos && bare.find_first_not_of("?!", question) != bare.npos);
  const std::array<std::pair<bool, const char*>, 8> syntaxes = {{
      {has('~'), "fuzzy or near match (~)"},
      {has('^'), "boost (^)"},
      {has_wildcard, "wildcard but a * at a word's end"},
      {names_field(bare, is_followed), "search by field"},
      {is_range, "range"},
      {bare.size() > 2 && bare.starts_with('/') && bare.ends_with('/'), "regular expression"},
      {has("&&") || has("||"), "&& or ||, but AND and OR"},
      {bare.starts_with('!') && bare.substr(1, 1) != "=", "!, but NOT and -"},
  }};
  for (const auto& [is_used, name] : syntaxes) {
    if (is_used)
      fail(fmt::format("there is no {}; to search for such text, put it in quotes", name));
  }
}

}  // namespace mrmpi::search
