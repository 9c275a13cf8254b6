#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "text/language.hpp"
#include "text/memo.hpp"
#include "text/scan.hpp"
#include "text/stemmer.hpp"
#include "text/tokenizer.hpp"

namespace mrmpi {

/// Makes terms of words by every rule, paying for each distinct word about once: it folds and
/// lowers them, drops stop words and stems the rest. With --case lower, words come with A to Z
/// lowered already, unless the language has its own case.
class TermFilter {
 public:
  TermFilter(const TokenRules& rules, std::uint64_t memory_bytes);

  [[nodiscard]] const Language& language() const { return language_; }

  /// Filters one window's words in place. Their text is valid until the next call.
  std::span<Word> apply(std::span<Word> words);
  /// The same, where only the words with these `numbers` can change.
  std::span<Word> apply(std::span<Word> words, Offsets numbers);

 private:
  [[nodiscard]] std::string_view stopword_at(std::uint32_t start) const;
  /// `word`, folded and lowered as the rules say.
  [[nodiscard]] std::string spelling_of(std::string_view word) const;
  /// Empty for a stop word.
  PaddedView term_of(PaddedView word);
  /// term_of(), through a memo, for the window's word i.
  PaddedView recall(PaddedView word, std::size_t i);
  PaddedView recall_longer(PaddedView word, std::size_t i);

  bool folds_;
  bool lowers_;
  Language language_;
  /// Each word and a line feed, and where they start in the order of their bytes.
  std::string stopword_text_;
  std::vector<std::uint32_t> stopwords_;
  std::size_t longest_stopword_ = 0;
  std::optional<Stemmer> stemmer_;
  /// Most words and their terms are tiny, and so take half the cache.
  Memo<TinyText, TinyText> tiny_memo_;
  Memo<ShortText, ShortText> short_memo_;
  /// Where the window's terms are kept.
  std::vector<TinyText> tiny_terms_;
  std::vector<ShortText> short_terms_;
  std::deque<PaddedString> long_terms_;
  PaddedString term_;
};

}  // namespace mrmpi
