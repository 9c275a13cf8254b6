// The Tokenizer against the plain models, and against itself on text cut at a separator.

#include <cstdint>
#include <cstdlib>

#include "../text/token_model.hpp"
#include "base/utf8.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi::test {
namespace {

void check_cut(Tokenizer& tokenizer, std::string_view text) {
  std::size_t cut = text.size() / 2;
  while (cut > 0 && !tokenizer.separators().contains(text[cut - 1])) --cut;
  Tokens joined = tokens_of(tokenizer, text.substr(0, cut));
  const std::size_t before = tokenizer.word_count();
  for (const Token& token : tokens_of(tokenizer, text.substr(cut))) {
    joined.push_back({token.text, cut + token.offset, before + token.position});
  }
  if (joined != tokens_of(tokenizer, text)) std::abort();
}

void check(std::string_view text) {
  static Tokenizer punctuation({"punctuation", "lower", "", {}}, kKiB);
  static Tokenizer unicode({"unicode", "lower", "", {}}, kKiB);
  static Tokenizer filtered({"unicode", "lower", MRMPI_HAVE_STEMMER ? "english" : "", {"a"}}, kKiB);
  if (tokens_of(punctuation, text) != lowered(split_at(kSpacesAndPunctuation, text))) std::abort();
  check_cut(filtered, text);
  if (is_clean_utf8(text) && text.size() < kWindowBytes && text.find("\u200b") == text.npos &&
      tokens_of(unicode, text) != folded_words(text)) {
    std::abort();
  }
}

}  // namespace
}  // namespace mrmpi::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  mrmpi::test::check({reinterpret_cast<const char*>(data), size});
  return 0;
}
