#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "text/cjk_words.hpp"
#include "text/scan.hpp"
#include "text/word_breaker.hpp"

namespace mrmpi {

/// Unicode's word rules for the characters that need few of them: letters without combining marks,
/// digits, punctuation and symbols. It leaves Chinese and Japanese to CjkWords. It finds ICU's
/// words in a fraction of the time.
class SimpleWords {
 public:
  /// `icu` must outlive this. It is asked about punctuation, which its versions treat differently.
  explicit SimpleWords(WordBreaker& icu);

  /// Classes for find_chunks: no word crosses a chunk's edge, and a plain chunk is one word.
  [[nodiscard]] const ChunkClasses& classes() const { return classes_; }

  /// Writes the start and end of each word of `chunk` to `edges`, and returns the end of what it
  /// wrote. Returns null if the chunk has a character that only ICU can handle.
  std::uint32_t* find(std::string_view chunk, std::uint32_t* edges);

 private:
  enum class Kind : std::uint8_t {
    unknown,
    other,
    letter,
    digit,
    underscore,
    joins_letters,
    joins_digits,
    joins_either,
    cjk,
    complex,
  };

  Kind classify(UChar32 code, std::string_view bytes);
  Kind ask_icu(std::string_view character);
  /// Reads the character at `at`, and moves past it.
  Kind read(std::string_view chunk, std::size_t& at);

  WordBreaker& icu_;
  CjkWords cjk_;
  /// By code point, up to the end of the emoji. Each is classified when it is first met.
  std::vector<Kind> kinds_ = std::vector<Kind>(0x20000);
  ChunkClasses classes_;
};

}  // namespace mrmpi
