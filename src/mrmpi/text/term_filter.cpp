#include "mrmpi/text/term_filter.hpp"

#include "mrmpi/text/lowercase.hpp"
#include "mrmpi/text/scan.hpp"

namespace mrmpi {

TermFilter::TermFilter(const TokenRules& rules, std::uint64_t memory_bytes)
    : memo_(memory_bytes), short_terms_(kWindowBytes + kPadding / sizeof(ShortText)) {
  if (!rules.stem.empty()) stemmer_.emplace(rules.stem);
  for (const std::string& listed : rules.stopwords) {
    const auto word = stopwords_.insert(rules.letter_case == "lower" ? lowercase(listed) : listed);
    longest_stopword_ = std::max(longest_stopword_, word.first->size());
  }
}

std::span<Word> TermFilter::apply(std::span<Word> words) {
  long_terms_.clear();
  for (std::size_t i = 0; i < words.size(); ++i) {
    short_terms_[i] = ShortText(words[i].text);
    memo_.prefetch(short_terms_[i]);
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Word word = words[i];
    ShortText& held = short_terms_[i];
    if (word.text.size() < ShortText::kCapacity) {
      held = memo_.get(held, [&] { return ShortText(term_of(word.text)); });
    }
    PaddedView term(held.data(), held.size());
    // A full ShortText may have been cut short, be it the word or its stem.
    if (term.size() == ShortText::kCapacity) [[unlikely]] {
      term = term_of(word.text);
      if (term.data() != word.text.data()) term = long_terms_.emplace_back(term).view();
    }
    words[kept] = {term, word.offset, word.position};
    kept += static_cast<std::size_t>(!term.empty());
  }
  return words.first(kept);
}

PaddedView TermFilter::term_of(PaddedView word) {
  if (word.size() <= longest_stopword_ && stopwords_.contains(std::string(word))) return {};
  const std::string_view stem = stemmer_ ? stemmer_->stem(word) : word;
  return stem.data() == word.data() ? word : stem_.assign(stem);
}

}  // namespace mrmpi
