#pragma once

#include <unicode/ucharstrie.h>
#include <unicode/udata.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mrmpi {

// The kana in common use, with the marks that lengthen and repeat katakana.
inline bool is_hiragana(UChar32 code) { return code >= u'ぁ' && code <= u'ゖ'; }
inline bool is_katakana(UChar32 code) { return code >= u'ァ' && code <= u'ヾ' && code != u'・'; }

/// Cuts Chinese and Japanese into the words that ICU finds, without the cost of its break iterator.
/// ICU's dictionary gives each word a cost, and the words chosen are those with the least sum.
class CjkWords {
 public:
  CjkWords();

  /// Whether `find` takes this character: a common ideograph or kana, of three bytes in UTF-8. It
  /// takes none if ICU's dictionary is missing or has an unknown format.
  [[nodiscard]] bool takes(UChar32 code) const;

  /// Writes the start and end of each word of `run`, plus `offset`, to `edges`. Returns the end of
  /// what it wrote.
  std::uint32_t* find(std::string_view run, std::uint32_t offset, std::uint32_t* edges);

 private:
  /// The cheapest way to cut the run's first characters.
  struct Path {
    std::uint32_t cost = UINT32_MAX;
    std::uint32_t last_word_size = 0;
  };

  void offer(std::size_t start, std::size_t size, std::uint32_t cost);
  void offer_known_words(std::size_t start);
  void offer_katakana(std::size_t start);
  /// As UCharsTrie::first, whose search among thousands of characters it makes only once for each.
  UStringTrieResult start_word(char16_t first);

  icu::LocalUDataMemoryPointer data_;
  std::optional<icu::UCharsTrie> dictionary_;
  /// The dictionary's state after each first character, or 0 if that isn't known yet.
  std::vector<std::uint64_t> first_states_;
  std::u16string characters_;
  /// By the number of characters that they cover.
  std::vector<Path> paths_;
};

}  // namespace mrmpi
