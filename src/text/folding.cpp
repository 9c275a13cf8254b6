#include "text/folding.hpp"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include "base/utf8.hpp"
#include "mrmpi/detail/error.hpp"
#include "text/cjk_words.hpp"

namespace mrmpi {
namespace {

const icu::Normalizer2& nfkc() {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCInstance(status);
  if (U_FAILURE(status) != 0) throw Error(std::string("ICU has no NFKC: ") + u_errorName(status));
  return *normalizer;
}

icu::StringPiece piece_of(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

bool is_curly_apostrophe(UChar32 code) { return code == U'’' || code == U'‘' || code == U'ʼ'; }

/// Common ideographs and kana, which NFKC changes only if a mark follows.
bool is_plain_cjk(UChar32 code) {
  return (code >= 0x4e00 && code <= 0x9fff) || is_hiragana(code) || is_katakana(code);
}

bool is_invisible(UChar32 code) {
  return code >= 0x80 && u_hasBinaryProperty(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
}

}  // namespace

std::string fold(std::string_view word) {
  std::string visible;
  for (std::size_t start = 0, at = 0; at < word.size(); start = at) {
    const UChar32 code = take_character(word, at);
    if (is_curly_apostrophe(code)) {
      // Only U+02BC, which counts as a letter, can stand at a word's edge.
      if (start > 0 && at < word.size()) visible += '\'';
    } else if (code == U'ϲ' && at < word.size()) {
      visible += "σ";  // NFKC would give every lunate sigma the form for a word's end.
    } else if (!is_invisible(code)) {
      visible += word.substr(start, at - start);
    }
  }
  std::string folded;
  icu::StringByteSink<std::string> sink(&folded);
  UErrorCode status = U_ZERO_ERROR;
  nfkc().normalizeUTF8(0, piece_of(visible), sink, nullptr, status);
  if (U_FAILURE(status) != 0) {
    throw Error("cannot normalise " + printable(word, 40) + ": " + u_errorName(status));
  }
  return folded;
}

bool is_folded(std::string_view word) {
  bool may_change = false;
  for (std::size_t at = 0; at < word.size();) {
    const UChar32 code = take_character(word, at);
    if (code < 0x80 || is_plain_cjk(code)) continue;
    if (is_curly_apostrophe(code) || is_invisible(code)) return false;
    may_change = true;
  }
  UErrorCode status = U_ZERO_ERROR;
  return !may_change || nfkc().isNormalizedUTF8(piece_of(word), status) != 0;
}

}  // namespace mrmpi
