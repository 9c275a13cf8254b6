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

/// Turns words into terms: it folds and lowers them, drops stop words and stems the rest. Results
/// are cached, so each distinct word is worked on about once. With --case lower, the caller must
/// lower A to Z first, unless Language::has_own_case().
class TermFilter {
 public:
  TermFilter(const TokenRules& rules, std::uint64_t memory_bytes);

  [[nodiscard]] const Language& language() const { return language_; }

  /// Filters one window's words in place. Their text is valid until the next call.
  std::span<Word> apply(std::span<Word> words);
  /// apply(), for only the words whose indexes are in `numbers`. The others stay as they are.
  std::span<Word> apply(std::span<Word> words, Offsets numbers);

 private:
  [[nodiscard]] std::string_view stopword_at(std::uint32_t start) const;
  /// `word`, folded and lowered as the rules say.
  [[nodiscard]] std::string spelling_of(std::string_view word) const;
  /// The term for `word`, valid until the next call. It is empty for a stop word.
  PaddedView term_of(PaddedView word);
  /// term_of(), through a memo, for the window's word i.
  PaddedView recall(PaddedView word, std::size_t i);
  PaddedView recall_longer(PaddedView word, std::size_t i);

  bool folds_;
  bool lowers_;
  Language language_;
  /// The stop words, each followed by a line feed. `stopwords_` has their offsets, sorted by word.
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
