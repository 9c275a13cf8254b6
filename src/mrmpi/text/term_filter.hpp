#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "mrmpi/text/memo.hpp"
#include "mrmpi/text/stemmer.hpp"
#include "mrmpi/text/tokenizer.hpp"

namespace mrmpi {

/// Drops stop words and stems the rest, paying for each distinct word about once.
class TermFilter {
 public:
  TermFilter(const TokenRules& rules, std::uint64_t memory_bytes);

  /// Filters one window's words in place. Their text is valid until the next call.
  std::span<Word> apply(std::span<Word> words);

 private:
  /// Empty for a stop word.
  PaddedView term_of(PaddedView word);

  std::unordered_set<std::string> stopwords_;
  std::size_t longest_stopword_ = 0;
  std::optional<Stemmer> stemmer_;
  Memo<ShortText> memo_;
  std::vector<ShortText> short_terms_;
  std::deque<PaddedString> long_terms_;
  PaddedString stem_;
};

}  // namespace mrmpi
