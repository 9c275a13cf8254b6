#include "text/term_filter.hpp"

#include "base/utf8.hpp"
#include "text/folding.hpp"
#include "text/window.hpp"

namespace mrmpi {

TermFilter::TermFilter(const TokenRules& rules, std::uint64_t memory_bytes)
    : folds_(rules.tokens == "unicode" && rules.folds),
      lowers_(rules.letter_case == "lower"),
      language_(folds_ ? rules.stem : ""),
      tiny_memo_(memory_bytes / 2),
      short_memo_(memory_bytes / 2),
      tiny_terms_(kWindowBytes + kPadding / sizeof(TinyText)),
      short_terms_(kWindowBytes + kPadding / sizeof(ShortText)) {
  if (!rules.stem.empty() && rules.stems) stemmer_.emplace(rules.stem);
  for (std::size_t start = 0, end = 0; start < rules.stopwords.size(); start = end + 1) {
    end = std::min(rules.stopwords.find('\n', start), rules.stopwords.size());
    stopword_text_ += spelling_of(rules.stopwords.substr(start, end - start)) + '\n';
  }
  for (std::uint32_t start = 0; start < stopword_text_.size();) {
    const std::size_t size = stopword_at(stopwords_.emplace_back(start)).size();
    longest_stopword_ = std::max(longest_stopword_, size);
    start += static_cast<std::uint32_t>(size) + 1;
  }
  std::ranges::sort(stopwords_, {}, [this](std::uint32_t start) { return stopword_at(start); });
}

std::string_view TermFilter::stopword_at(std::uint32_t start) const {
  return std::string_view(stopword_text_).substr(start, stopword_text_.find('\n', start) - start);
}

// FixedText cuts off what doesn't fit, so a word or a term that fills one takes the next larger
// path.

inline PaddedView TermFilter::recall(PaddedView word, std::size_t i) {
  if (word.size() < TinyText::kCapacity) [[likely]] {
    const TinyText& term = tiny_terms_[i] =
        tiny_memo_.get(TinyText(word), [&] { return TinyText(term_of(word)); });
    if (term.size() < TinyText::kCapacity) [[likely]] {
      return {term.data(), term.size()};
    }
  }
  return recall_longer(word, i);
}

PaddedView TermFilter::recall_longer(PaddedView word, std::size_t i) {
  if (word.size() < ShortText::kCapacity) {
    const ShortText& term = short_terms_[i] =
        short_memo_.get(ShortText(word), [&] { return ShortText(term_of(word)); });
    if (term.size() < ShortText::kCapacity) return {term.data(), term.size()};
  }
  return word.size() > kLongestTermBytes ? word : long_terms_.emplace_back(term_of(word)).view();
}

std::span<Word> TermFilter::apply(std::span<Word> words) {
  long_terms_.clear();
  for (const Word& word : words) {
    word.text.size() < TinyText::kCapacity ? tiny_memo_.prefetch(TinyText(word.text))
                                           : short_memo_.prefetch(ShortText(word.text));
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Word word = words[i];
    const PaddedView term = recall(word.text, i);
    words[kept] = {term, word.offset, word.position};
    kept += static_cast<std::size_t>(!term.empty());
  }
  return words.first(kept);
}

std::span<Word> TermFilter::apply(std::span<Word> words, Offsets numbers) {
  long_terms_.clear();
  bool any_is_empty = false;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    PaddedView& text = words[numbers[i]].text;
    text = recall(text, i);
    any_is_empty = any_is_empty || text.empty();
  }
  if (!any_is_empty) return words;
  return {words.begin(), std::remove_if(words.begin(), words.end(),
                                        [](const Word& word) { return word.text.empty(); })};
}

std::string TermFilter::spelling_of(std::string_view word) const {
  std::string spelling = folds_ ? fold(word) : std::string(word);
  if (lowers_) spelling = language_.lower(spelling);
  // A few letters have a composed form only in lower case.
  return folds_ && !is_folded(spelling) ? fold(spelling) : spelling;
}

PaddedView TermFilter::term_of(PaddedView word) {
  std::string spelling;
  std::string_view term = word;
  if (!is_ascii(word) || language_.has_own_case()) term = spelling = spelling_of(word);
  const auto is_stopword = [this](std::string_view text) {
    return text.size() <= longest_stopword_ &&
           std::ranges::binary_search(stopwords_, text, {},
                                      [this](std::uint32_t start) { return stopword_at(start); });
  };
  const std::string_view bare = language_.without_clitics(term);
  if (bare.empty() || is_stopword(term) || (bare.size() < term.size() && is_stopword(bare)))
    return {};
  return term_.assign(stemmer_ ? stemmer_->stem(bare) : bare);
}

}  // namespace mrmpi
