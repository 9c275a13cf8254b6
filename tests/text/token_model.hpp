#pragma once

#include <unicode/brkiter.h>
#include <unicode/utext.h>

#include <boost/algorithm/string/replace.hpp>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "mrmpi/detail/error.hpp"
#include "text/folding.hpp"
#include "text/lowercase.hpp"
#include "text/tokenizer.hpp"

// What a Tokenizer finds, and slow, plain ways to find the same.

namespace mrmpi::test {

struct Token {
  std::string text;
  std::size_t offset = 0;
  std::size_t position = 0;

  bool operator==(const Token&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Token& token) {
    return out << printable(token.text, 40) << '@' << token.offset << '#' << token.position;
  }
};
using Tokens = std::vector<Token>;

inline Tokens tokens_of(Tokenizer& tokenizer, std::string_view text) {
  // No more padding than is promised, and of a kind that would join a word.
  std::vector<char> padded(text.size() + kPadding, '\xa9');
  std::copy(text.begin(), text.end(), padded.begin());
  Tokens tokens;
  tokenizer.start({padded.data(), text.size()});
  for (auto words = tokenizer.next(); words.size > 0; words = tokenizer.next()) {
    for (std::size_t i = 0; i < words.size; ++i) {
      const Word word = words[i];
      tokens.push_back({std::string(word.text), word.offset, word.position});
    }
  }
  return tokens;
}

inline Tokens split_at(std::string_view separators, std::string_view text) {
  Tokens tokens;
  for (std::size_t end = 0, start = 0;
       (start = text.find_first_not_of(separators, end)) != std::string_view::npos;) {
    end = text.find_first_of(separators, start);
    tokens.push_back({std::string(text.substr(start, end - start)), start, tokens.size()});
  }
  return tokens;
}

/// ICU's words in valid UTF-8, taken all at once.
inline Tokens icu_words(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  static const std::unique_ptr<icu::BreakIterator> breaker = [&] {
    std::unique_ptr<icu::BreakIterator> made(
        icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
    // This loads the dictionary, without which a leading ー is cut otherwise.
    const icu::UnicodeString ideographs(u"日本");
    made->setText(ideographs);
    made->next();
    return made;
  }();
  const icu::LocalUTextPointer utext(
      utext_openUTF8(nullptr, text.data(), std::ssize(text), &status));
  breaker->setText(utext.getAlias(), status);
  Tokens tokens;
  for (int start = 0, end = 0; (end = breaker->next()) != icu::BreakIterator::DONE; start = end) {
    if (breaker->getRuleStatus() < UBRK_WORD_NONE_LIMIT) continue;
    const auto offset = static_cast<std::size_t>(start);
    tokens.push_back({std::string(text.substr(offset, end - start)), offset, tokens.size()});
  }
  return tokens;
}

inline Tokens lowered(Tokens tokens) {
  for (Token& token : tokens) token.text = lowercase(token.text);
  return tokens;
}

/// The terms of --tokens unicode --case lower, in valid UTF-8 whose scripts all use spaces if it
/// has a zero-width one.
inline Tokens folded_words(std::string_view text) {
  std::string as_seen(text);
  boost::replace_all(as_seen, "\u200b", "\u2060");
  boost::replace_all(as_seen, "\u202f", "\u2009");
  Tokens tokens;
  std::size_t position = 0;
  for (const Token& word : icu_words(as_seen)) {
    const std::size_t first = word.text.find_first_not_of('_');
    if (first == std::string::npos) continue;
    const std::size_t size = word.text.find_last_not_of('_') + 1 - first;
    tokens.push_back(
        {fold(lowercase(fold(word.text.substr(first, size)))), word.offset + first, position++});
  }
  std::erase_if(tokens, [](const Token& token) { return token.text.empty(); });
  return tokens;
}

inline constexpr std::string_view kSpaces = " \t\n\v\f\r";
inline constexpr std::string_view kSpacesAndPunctuation = " \t\n\v\f\r,.;<>-?\\/!'\":=*{}()$[]";

}  // namespace mrmpi::test
