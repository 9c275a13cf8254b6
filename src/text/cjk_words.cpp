#include "text/cjk_words.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>

#include "base/utf8.hpp"

namespace mrmpi {
namespace {

constexpr std::uint32_t kCharacterBytes = 3;

// These four must be as in ICU.
constexpr std::size_t kLongestWord = 20;
constexpr std::uint32_t kUnknownCharacterCost = 255;
/// A whole stretch of katakana may be a word that the dictionary lacks. Its costs by size, from 1:
constexpr std::array<std::uint32_t, 8> kKatakanaCosts = {984, 408, 240, 204, 252, 300, 372, 480};
constexpr std::uint32_t kLongKatakanaCost = 8192;

/// The start of an ICU dictionary of format 1.
struct DictionaryHeader {
  /// A UCharsTrie with values.
  static constexpr std::int32_t kTrieWithCosts = 9;

  std::array<std::int32_t, 4> offsets;
  std::int32_t type;
};

UBool is_format_1(void* /*context*/, const char* /*type*/, const char* /*name*/,
                  const UDataInfo* info) {
  return static_cast<UBool>(info->formatVersion[0] == 1);
}

}  // namespace

CjkWords::CjkWords() {
  UErrorCode status = U_ZERO_ERROR;
  data_.adoptInstead(udata_openChoice(U_ICUDATA_ALIAS U_TREE_SEPARATOR_STRING "brkitr", "dict",
                                      "cjdict", is_format_1, nullptr, &status));
  if (U_FAILURE(status) != 0) return;
  const void* start = udata_getMemory(data_.getAlias());
  const auto& header = *static_cast<const DictionaryHeader*>(start);
  if (header.type != DictionaryHeader::kTrieWithCosts) return;
  const void* trie = static_cast<const char*>(start) + header.offsets[0];
  dictionary_.emplace(static_cast<const char16_t*>(trie));
}

bool CjkWords::takes(UChar32 code) const {
  const bool is_ideograph =
      code == u'〇' || (code <= 0xffff && u_hasBinaryProperty(code, UCHAR_UNIFIED_IDEOGRAPH) != 0);
  return dictionary_ && (is_ideograph || is_katakana(code) || is_hiragana(code));
}

std::uint32_t* CjkWords::find(std::string_view run, std::uint32_t offset, std::uint32_t* edges) {
  first_states_.resize(0x10000);
  characters_.clear();
  for (std::size_t at = 0; at < run.size();) {
    characters_ += static_cast<char16_t>(take_character(run, at));
  }
  paths_.assign(characters_.size() + 1, {});
  paths_[0].cost = 0;
  for (std::size_t start = 0; start < characters_.size(); ++start) {
    offer_known_words(start);
    offer_katakana(start);
  }
  std::uint32_t* last = edges;
  for (auto end = static_cast<std::uint32_t>(characters_.size()); end > 0;) {
    *last++ = offset + kCharacterBytes * end;
    end -= paths_[end].last_word_size;
    *last++ = offset + kCharacterBytes * end;
  }
  std::reverse(edges, last);
  return last;
}

/// Of paths that cost the same, the one offered first stays, as in ICU.
inline void CjkWords::offer(std::size_t start, std::size_t size, std::uint32_t cost) {
  const Path path = {paths_[start].cost + cost, static_cast<std::uint32_t>(size)};
  if (path.cost < paths_[start + size].cost) paths_[start + size] = path;
}

inline UStringTrieResult CjkWords::start_word(char16_t first) {
  std::uint64_t& state = first_states_[first];
  if (state != 0) return dictionary_->resetToState64(state).current();
  const UStringTrieResult result = dictionary_->first(first);
  if (USTRINGTRIE_MATCHES(result)) state = dictionary_->getState64();
  return result;
}

inline void CjkWords::offer_known_words(std::size_t start) {
  UStringTrieResult result = start_word(characters_[start]);
  offer(start, 1, USTRINGTRIE_HAS_VALUE(result) ? dictionary_->getValue() : kUnknownCharacterCost);
  const std::size_t most = std::min(kLongestWord, characters_.size() - start);
  for (std::size_t size = 2; size <= most && USTRINGTRIE_HAS_NEXT(result); ++size) {
    result = dictionary_->next(characters_[start + size - 1]);
    if (USTRINGTRIE_HAS_VALUE(result)) offer(start, size, dictionary_->getValue());
  }
}

inline void CjkWords::offer_katakana(std::size_t start) {
  if (!is_katakana(characters_[start]) || (start > 0 && is_katakana(characters_[start - 1])))
    return;
  const std::u16string_view ahead = std::u16string_view(characters_).substr(start, kLongestWord);
  const auto size =
      static_cast<std::size_t>(std::ranges::find_if_not(ahead, is_katakana) - ahead.begin());
  if (size == kLongestWord) return;
  offer(start, size, size <= kKatakanaCosts.size() ? kKatakanaCosts[size - 1] : kLongKatakanaCost);
}

}  // namespace mrmpi
