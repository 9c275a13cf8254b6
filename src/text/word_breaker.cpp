#include "text/word_breaker.hpp"

#include <unicode/brkiter.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include <algorithm>
#include <string>

#include "base/utf8.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {
namespace {

void check(UErrorCode status) {
  if (U_FAILURE(status) == 0) return;
  throw Error(std::string("--tokens unicode failed in ICU with ") + u_errorName(status) +
              "; check that ICU's data library is installed whole");
}

constexpr char32_t kNarrowNoBreakSpace = 0x202f;

bool has_odd_space(std::string_view text) {
  return text.find("\u200b") != text.npos || text.find("\u202f") != text.npos;
}

/// Replaces invalid UTF-8, and with `as_seen` the two odd spaces, by characters of the same size
/// that make ICU break words as WordBreaker promises.
void mend(std::string& text, bool as_seen) {
  UChar32 before = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const UChar32 code = take_character(text, at);
    if (code < 0) {
      text.replace(start, at - start, at - start, 'a');
    } else if (as_seen && code == kNarrowNoBreakSpace) {
      text.replace(start, 3, "\u2009");  // thin space
    } else if (as_seen && code == kZeroWidthSpace &&
               u_getIntPropertyValue(before, UCHAR_LINE_BREAK) != U_LB_COMPLEX_CONTEXT) {
      text.replace(start, 3, "\u2060");  // word joiner
    }
    before = std::max(code, 0);
  }
}

}  // namespace

struct WordBreaker::State {
  std::unique_ptr<icu::BreakIterator> iterator;
  icu::LocalUTextPointer text;
  std::string mended;
  std::uint32_t at = 0;
  bool as_seen = false;
  bool has_cjk_dictionary = false;
};

WordBreaker::WordBreaker(bool as_seen) : state_(std::make_unique<State>()) {
  state_->as_seen = as_seen;
  UErrorCode status = U_ZERO_ERROR;
  state_->iterator.reset(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  state_->text.adoptInstead(utext_openUTF8(nullptr, "", 0, &status));
  check(status);
}

WordBreaker::~WordBreaker() = default;

void WordBreaker::start(std::string_view text) {
  // ICU loads its dictionary for the first kana or ideograph, and until then takes marks such as ー
  // for no part of Japanese. So that words don't depend on earlier text, a mark's first byte loads
  // it.
  if (!state_->has_cjk_dictionary &&
      (text.find('\xe3') != text.npos || text.find('\xef') != text.npos)) {
    state_->has_cjk_dictionary = true;
    is_one_word("日本");
  }
  if (!is_clean_utf8(text) || has_odd_space(text)) {
    mend(state_->mended.assign(text), state_->as_seen);
    text = state_->mended;
  }
  UErrorCode status = U_ZERO_ERROR;
  utext_openUTF8(state_->text.getAlias(), text.data(), std::ssize(text), &status);
  state_->iterator->setText(state_->text.getAlias(), status);
  check(status);
  state_->at = 0;
}

std::optional<Segment> WordBreaker::next() {
  const std::int32_t end = state_->iterator->next();
  if (end == icu::BreakIterator::DONE) return std::nullopt;
  const Segment segment{state_->at, static_cast<std::uint32_t>(end),
                        state_->iterator->getRuleStatus() >= UBRK_WORD_NONE_LIMIT};
  state_->at = segment.end;
  return segment;
}

bool WordBreaker::is_one_word(std::string_view text) {
  start(text);
  const std::optional<Segment> first = next();
  return first && first->is_word && first->end == text.size();
}

}  // namespace mrmpi
