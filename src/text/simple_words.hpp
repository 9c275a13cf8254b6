#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "text/scan.hpp"
#include "text/word_breaker.hpp"

namespace mrmpi {

/// Unicode's word rules for the characters that need few of them: Latin, Greek, Cyrillic and the
/// like without combining marks, and common punctuation. It finds ICU's words in a tenth the time.
class SimpleWords {
 public:
  /// Asks `icu` about each ASCII character, since its versions treat `:` and `@` differently.
  explicit SimpleWords(WordBreaker& icu);

  /// Classes for find_chunks: no word crosses a chunk's edge, and a plain chunk is one word.
  [[nodiscard]] const ChunkClasses& classes() const { return classes_; }

  /// Writes the start and end of each word of `chunk` to `edges`, and returns the end of what it
  /// wrote. Returns null if the chunk has a character that only ICU can handle.
  std::uint32_t* find(std::string_view chunk, std::uint32_t* edges) const;

 private:
  enum class Kind : std::uint8_t {
    other,
    letter,
    digit,
    underscore,
    joins_letters,
    joins_digits,
    joins_either,
    complex,
  };

  static Kind ask(WordBreaker& icu, char byte);
  /// Reads the character at `at`, and moves past it.
  Kind read(std::string_view chunk, std::size_t& at) const;

  std::array<Kind, 128> ascii_{};
  ChunkClasses classes_;
};

}  // namespace mrmpi
