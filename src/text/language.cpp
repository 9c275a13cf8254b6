#include "text/language.hpp"

#include <array>

#include "text/lowercase.hpp"

namespace mrmpi {
namespace {

/// Lists have a space on either side of each word.
struct LanguageFacts {
  /// The language's names, starting with its ISO 639-1 code.
  std::string_view names;
  std::string_view articles{};
};

constexpr auto kLanguages = std::to_array<LanguageFacts>({
    {" ca cat catalan ", " d l m n s t "},
    {" en eng english porter "},
    {" fr fra fre french ", " c d j l m n s t qu jusqu lorsqu puisqu quoiqu "},
    {" ga gle irish ", " b d m "},
    {" it ita italian ",
     " c d l m s t v gl un agl all coll dagl dall degl dell negl nell pell sugl sull "},
    {" tr tur turkish "},
});

bool lists(std::string_view list, std::string_view word) {
  return list.find(' ' + lowercase(word) + ' ') != std::string_view::npos;
}

/// Irish writes nAthair, and in lower case n-athair.
bool has_irish_prefix(std::string_view word) {
  if (!word.starts_with('n') && !word.starts_with('t')) return false;
  for (const std::string_view vowel : {"A", "E", "I", "O", "U", "Á", "É", "Í", "Ó", "Ú"}) {
    if (word.substr(1).starts_with(vowel)) return true;
  }
  return false;
}

}  // namespace

Language::Language(std::string_view name) {
  for (const LanguageFacts& language : kLanguages) {
    if (!lists(language.names, name)) continue;
    code_ = language.names.substr(1, 2);
    articles_ = language.articles;
  }
}

bool Language::has_own_case() const { return code_ == "tr" || code_ == "ga"; }

std::string Language::lower(std::string_view word) const {
  if (code_ == "ga" && has_irish_prefix(word)) {
    return std::string{word[0], '-'} + lowercase(word.substr(1));
  }
  return lowercase(word, code_ == "tr" ? "tr" : "");
}

std::string_view Language::without_clitics(std::string_view word) const {
  const std::size_t apostrophe = word.find('\'');
  if (apostrophe == std::string_view::npos || apostrophe == 0) return word;
  if (code_ == "tr") return word.substr(0, apostrophe);
  if (code_ == "en" && (word.ends_with("'s") || word.ends_with("'S"))) word.remove_suffix(2);
  return lists(articles_, word.substr(0, apostrophe)) ? word.substr(apostrophe + 1) : word;
}

}  // namespace mrmpi
