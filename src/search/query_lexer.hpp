#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mrmpi::search {

/// Cuts a query into symbols. Throws UsageError, also for syntax that Lucene has and we lack.
class Lexer {
 public:
  enum class Symbol : std::uint8_t {
    word,
    prefix,
    phrase,
    open,
    close,
    plus,
    minus,
    and_,
    or_,
    not_,
    end,
  };

  explicit Lexer(std::string_view query) : query_(query) { advance(); }

  [[nodiscard]] Symbol symbol() const { return symbol_; }
  /// Of a word, prefix or phrase, without its marks.
  [[nodiscard]] const std::string& text() const { return text_; }
  void advance();

  [[noreturn]] void fail(std::string_view fault) const;

 private:
  [[nodiscard]] std::string_view rest() const { return query_.substr(at_); }
  void take_byte();
  Symbol read_phrase();
  Symbol read_word();
  /// `bare` has a space in place of each character that was escaped.
  void refuse_foreign_syntax(std::string_view bare) const;

  std::string_view query_;
  std::size_t start_ = 0;
  std::size_t at_ = 0;
  Symbol symbol_ = Symbol::end;
  std::string text_;
  /// `text_`, with a space in place of each character that was escaped.
  std::string bare_;
};

}  // namespace mrmpi::search
