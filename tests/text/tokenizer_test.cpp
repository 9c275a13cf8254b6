#include "text/tokenizer.hpp"

#include <fmt/ranges.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include "generators.hpp"
#include "mrmpi/detail/units.hpp"
#include "text/cjk_words.hpp"
#include "text/stemmer.hpp"
#include "token_model.hpp"

namespace mrmpi::test {
namespace {

Tokenizer make(const std::string& tokens, const std::string& letter_case = "keep",
               const std::string& stem = "", const Strings& stopwords = {}) {
  return {{tokens, letter_case, stem, fmt::format("{}", fmt::join(stopwords, "\n"))}, 16 * kKiB};
}

/// As in an index whose terms aren't folded.
Tokenizer unfolded(const std::string& letter_case) {
  return {{.tokens = "unicode",
           .letter_case = letter_case,
           .stem = "",
           .stopwords = "",
           .folds = false},
          16 * kKiB};
}

Strings terms_of(Tokenizer tokenizer, std::string_view text) {
  Strings terms;
  for (const Token& token : tokens_of(tokenizer, text)) terms.push_back(token.text);
  return terms;
}

std::string utf8(UChar32 code) {
  std::string bytes;
  return icu::UnicodeString(code).toUTF8String(bytes);
}

Strings with_bytes_below(int limit, Strings pieces) {
  for (int byte = 0; byte < limit; ++byte) pieces.emplace_back(1, static_cast<char>(byte));
  return pieces;
}

std::string repeat(const std::string& piece, std::size_t times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

template <class Model>
void check_random_texts(Tokenizer tokenizer, const Strings& pieces, Model model) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    const std::string text = random_text(random, pieces, random_size(random));
    INFO(printable(text));
    REQUIRE(tokens_of(tokenizer, text) == model(text));
  }
}

TEST_CASE("splitting and lowering agree with a plain model") {
  const Strings pieces = GENERATE(with_bytes_below(256, {}), Strings{"a", "Z", " "},
                                  Strings{repeat("Long", 700), "İ", "x", " "},
                                  Strings{"É", "Я", "Σ", "İ", "Ⱥ", "\u212a", "Ế", "𐐀", "中", "A",
                                          "'", " ", "\xc3", "\xe1\xba"});
  on_every_target([&] {
    check_random_texts(make("whitespace"), pieces,
                       [](std::string_view text) { return split_at(kSpaces, text); });
    check_random_texts(make("punctuation", "lower"), pieces, [](std::string_view text) {
      return lowered(split_at(kSpacesAndPunctuation, text));
    });
  });
}

TEST_CASE("a word may end at any byte around a window's end") {
  Tokenizer tokenizer = make(GENERATE("whitespace", "unicode"));
  for (std::size_t size = kWindowBytes - 130; size < kWindowBytes + 3; ++size) {
    for (const char* tail : {"", " ", " b"}) {
      const std::string text = std::string(size, 'a') + tail;
      REQUIRE(tokens_of(tokenizer, text) == split_at(kSpaces, text));
    }
  }
}

TEST_CASE("lowering is Unicode's full mapping, and keeps stray bytes") {
  CHECK(terms_of(make("whitespace", "lower"), "ΟΔΟΣ Σ ΣΑΣ. İI STRAẞE CAF\xc9 \xc9T\xc3") ==
        Strings{"οδος", "σ", "σας.", "i\u0307i", "straße", "caf\xc9", "\xc9t\xc3"});
  std::string all;
  for (UChar32 code = 0x80; code < 0x20000; ++code) all += utf8(code) + (code % 8 == 0 ? " " : "");
  Tokenizer tokenizer = make("whitespace", "lower");
  CHECK(tokens_of(tokenizer, all) == lowered(split_at(kSpaces, all)));
}

TEST_CASE("Unicode words are ICU's") {
  const Strings pieces = GENERATE(
      with_bytes_below(128, {}),
      Strings{"a", "B", "1", "_", ".", ",", ":", ";", "'", "\"", "@", " "},
      Strings{"é", "Я", "1", "_", "’", "“", "—", "·", ".", "'", "a", " ", "\u00a0"},
      Strings{"א", "\"", "'", ".", "a", "1", "\u0301", "\u200d", "\u00ad", "٣", "😀", " ", "\n"},
      Strings{"e", "\u0301", "ﬁ", "Ｚ", "Σ", "İ", "ʼ", "’", "_", "\u200b", "\u202f", "\u3164", " "},
      Strings{"中国", "人民", "。", "カタ", "です", "한글", "ภาษา", "ไทย", "a", ",", " ", "-"});
  on_every_target([&] {
    check_random_texts(unfolded("lower"), pieces,
                       [](std::string_view text) { return lowered(icu_words(text)); });
    check_random_texts(make("unicode", "lower"), pieces, folded_words);
  });
}

TEST_CASE("every capital is folded before it is lowered, wherever it stands in a word") {
  Tokenizer tokenizer = make("unicode", "lower");
  for (UChar32 code = 0; code < 0x20000; ++code) {
    if (u_tolower(code) == code) continue;
    std::string capital;
    icu::UnicodeString(code).toUTF8String(capital);
    const std::string text = fmt::format("{0} {0}α α{0} α{0}α {0}{0}", capital);
    REQUIRE(tokens_of(tokenizer, text) == folded_words(text));
  }
  for (const char* word : {"ϹΟΦΟϹ", "Ϲοφοϲ", "ϲοφοϲ", "ΣΟΦΟΣ"}) {
    CHECK(tokens_of(tokenizer, word) == Tokens{{"σοφος"}});
  }
}

TEST_CASE("each character that can bypass ICU is treated as ICU treats it") {
  Tokenizer tokenizer = unfolded("keep");
  for (UChar32 code = 0; code < 0x20100; ++code) {
    // Of the large blocks whose characters are all alike, a sample will do.
    const bool is_like_many =
        (code >= 0x3400 && code < 0xa000) || (code >= 0xac00 && code < 0xf900) ||
        (code >= 0x12000 && code < 0x1d000) || (code >= 0x2100 && u_isdefined(code) == 0);
    if (U_IS_SURROGATE(code) || (is_like_many && code % 61 != 0)) continue;
    std::string text;
    for (const char byte :
         std::string_view("# a#a 1#1 a#1 _# ## #.# #,# #'# #:# a#.a 中#国 カ#カ")) {
      text += byte == '#' ? utf8(code) : std::string(1, byte);
    }
    INFO("code point " << code);
    REQUIRE(tokens_of(tokenizer, text) == icu_words(text));
  }
}

TEST_CASE("Chinese and Japanese are cut as ICU cuts them") {
  // Words that overlap, so that there is a choice; and what can stand beside them.
  const Strings pieces = GENERATE(
      Strings{"中", "国", "人", "民", "大", "学", "生", "研究", "命", "起源", "〇", "㐀", "龘"},
      Strings{"東", "京", "都", "の", "は", "です", "か", "し", "た", "コン", "ピュ", "ー", "タ",
              "々"},
      Strings{"ア", "ス", "ト", "ン", "ー", "リ", "ラ", "ル", "イ", "ク", "ッ", "ヾ", "は"},
      Strings{"中国", "人", "カ", "_", "a", "1", "，", "：", "。", "・", "\u3000", "２", "Ａ", " "},
      Strings{"中国", "人民", "か", "\u3099", "ｶ", "ﾞ", "𠮷", "😀", "\ufe0f", "。", " "});
  std::mt19937 random(1);
  Tokenizer tokenizer = make("unicode", "lower");
  for (int round = 0; round < 1000; ++round) {
    const std::string text = random_text(random, pieces, random() % 300);
    INFO(text);
    REQUIRE(tokens_of(tokenizer, text) == folded_words(text));
  }
}

TEST_CASE("Japanese words don't depend on the text before them") {
  const std::string text = GENERATE("ーあいうえお", "ーあいうえお々", "ｰあいうえお");
  Tokenizer fresh = make("unicode");
  Tokenizer used = make("unicode");
  REQUIRE(tokens_of(used, "人々").size() == 1);
  CHECK(tokens_of(fresh, text) == tokens_of(used, text));
}

TEST_CASE("ICU's dictionary has a format that CjkWords reads") { CHECK(CjkWords().takes(U'中')); }

TEST_CASE("Unicode words come from dictionaries, and hold stray bytes") {
  CHECK(terms_of(make("unicode"), "曹操大喜。Don't pay $3.50—caf\xe9!") ==
        Strings{"曹操", "大喜", "Don't", "pay", "3.50", "caf\xe9"});
  const ByteSet separators = make("unicode").separators();
  for (const char byte : std::string_view(" \t\r\n-/()<>|")) CHECK(separators.contains(byte));
  for (const char byte : std::string_view("a1_.,;'\"")) CHECK_FALSE(separators.contains(byte));
}

TEST_CASE("a run of many windows has the words that ICU finds in it whole") {
  const std::string text = GENERATE(repeat("中国人民，银行。", 2000), repeat("中国人民", 3000),
                                    repeat("ภาษาไทย", 2000), repeat("ab,1.5,", 3000),
                                    repeat(repeat("é", 5000) + ",", 5), repeat(".", 9000) + "a b");
  Tokenizer tokenizer = make("unicode", "lower");
  CHECK(tokens_of(tokenizer, text) == folded_words(text));
}

TEST_CASE("spellings that a reader takes for the same are one term") {
  const auto [text, terms] = GENERATE(table<std::string, Strings>({
      {"café cafe\u0301 CAFE\u0301", {"café", "café", "café"}},
      {"don’t don‘t donʼt ＤＯＮ＇Ｔ", {"don't", "don't", "don't", "don't"}},
      {"ﬁrst oﬃce", {"first", "office"}},
      {"hy\u00adphen zero\u200bwidth \ufeffmark\u200e jo\u2060in",
       {"hyphen", "zerowidth", "mark", "join"}},
      {"a\u00a0b\u202fc\u2009d\u3000e\u202f!", {"a", "b", "c", "d", "e"}},
      {"_very_ _two words_ __bold__ snake_case a__b ___",
       {"very", "two", "words", "bold", "snake_case", "a__b"}},
      {"\u1112\u1161\u11ab 한", {"한", "한"}},
      {"ภาษา\u200bไทย", {"ภาษา", "ไทย"}},
  }));
  CHECK(terms_of(make("unicode", "lower"), text) == terms);
  CHECK(terms_of(make("unicode", "lower", "", {"unused"}), text) == terms);
}

TEST_CASE("folding keeps case and offsets, and leaves the other --tokens alone") {
  Tokenizer tokenizer = make("unicode");
  CHECK(tokens_of(tokenizer, "ﬁn _É’s_ x") == Tokens{{"fin", 0, 0}, {"É's", 6, 1}, {"x", 14, 2}});
  CHECK(terms_of(make("whitespace", "lower", "", {"x"}), "ﬁn_ a’s") == Strings{"ﬁn_", "a’s"});
  CHECK(terms_of(make("unicode", "lower", "", {"Don’t"}), "don't DON’T do") == Strings{"do"});
}

TEST_CASE("stop words are compared in the terms' case, and keep their position") {
  Tokenizer lower = make("whitespace", "lower", "", {"The", "ÉTÉ"});
  CHECK(tokens_of(lower, "THE cat été sat the") == Tokens{{"cat", 4, 1}, {"sat", 14, 3}});
  CHECK(lower.word_count() == 5);
  CHECK(tokens_of(lower, repeat("the ", 5000) + "end") == Tokens{{"end", 20000, 5000}});
  CHECK(terms_of(make("whitespace", "keep", "", {"it"}), "it IT") == Strings{"IT"});
}

#if MRMPI_HAVE_STEMMER
TEST_CASE("a stemmer brings its language's rules for case and apostrophes") {
  const auto [language, text, plain] = GENERATE(table<std::string, std::string, std::string>({
      {"english", "captain’s it's", "captain"},
      {"french", "L’avion jusqu'ici l'un", "avion ici"},
      {"it", "dell’arte un'altra", "arte altra"},
      {"catalan", "l'home", "home"},
      {"irish", "d'fhág nAthair", "fhág n-athair"},
      {"turkish", "IŞIK İzmir'de", "ışık izmir"},
  }));
  Strings stems;
  Stemmer stemmer(language);
  for (const Token& word : split_at(" ", plain)) stems.emplace_back(stemmer.stem(word.text));
  CHECK(terms_of(make("unicode", "lower", language, {"it", "un"}), text) == stems);
  CHECK(terms_of(make("unicode", "lower", "french"), "aujourd'hui")[0].starts_with("aujourd'"));
}
TEST_CASE("stemming follows stop words, for words of any length") {
  CHECK(terms_of(make("unicode", "lower", "english", {"runs"}), "Running runs, ponies") ==
        Strings{"run", "poni"});
  CHECK(terms_of(make("unicode", "lower", "Russian"), "Книгами") == Strings{"книг"});
  const Strings stopwords = {"s", "ing", repeat("nation", 6)};
  Stemmer stemmer("english");
  check_random_texts(make("whitespace", "keep", "english", stopwords),
                     {"nation", repeat("nation", 3), "al", "ing", "s", "'", "\xff", " ", " "},
                     [&](std::string_view text) {
                       Tokens tokens = split_at(kSpaces, text);
                       std::erase_if(tokens, [&](const Token& token) {
                         return std::count(stopwords.begin(), stopwords.end(), token.text) > 0;
                       });
                       for (Token& token : tokens) token.text = stemmer.stem(token.text);
                       return tokens;
                     });
}
#endif

TEST_CASE("unknown rules are refused, with the choices") {
  CHECK_THROWS_WITH(make("words"), ContainsSubstring("punctuation"));
  CHECK_THROWS_WITH(make("unicode", "upper"), ContainsSubstring("keep or lower"));
  CHECK_THROWS_WITH(make("unicode", "keep", "klingon"),
                    ContainsSubstring(MRMPI_HAVE_STEMMER ? "english" : "libstemmer"));
}

}  // namespace
}  // namespace mrmpi::test
