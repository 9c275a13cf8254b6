#include "mrmpi/text/tokenizer.hpp"

#include <deque>
#include <optional>

#include "mrmpi/base/error.hpp"
#include "mrmpi/base/units.hpp"
#include "mrmpi/text/lowercase.hpp"
#include "mrmpi/text/window.hpp"

namespace mrmpi {
namespace {

constexpr ByteSet kPunctuation = kWhitespace.with(R"(,.;<>-?\/!'":=*{}()$[])");

/// No key may be longer, so a longer word is passed on as it stands, without the cost of a copy.
constexpr std::size_t kLongestTermBytes = 16 * kMiB;

}  // namespace

/// Each window of text is split and lowered.
class Tokenizer::Pipeline {
 public:
  Pipeline(const TokenRules& rules, std::uint64_t /*memory_bytes*/) {
    if (rules.tokens == "punctuation") {
      separators_ = kPunctuation;
    } else if (rules.tokens != "whitespace") {
      throw UsageError("unknown --tokens " + printable(rules.tokens));
    }
    if (rules.letter_case == "lower") {
      lowercaser_.emplace();
    } else if (rules.letter_case != "keep") {
      throw UsageError("unknown --case " + printable(rules.letter_case) + "; use keep or lower");
    }
  }

  [[nodiscard]] const ByteSet& separators() const { return separators_; }
  [[nodiscard]] std::uint32_t word_count() const { return position_; }

  void start(PaddedView text) {
    rest_ = text;
    offset_ = 0;
    position_ = 0;
  }

  std::span<const Word> next() {
    while (!rest_.empty()) {
      const std::span<const Word> words = terms_of(split());
      if (!words.empty()) return words;
    }
    return {};
  }

 private:
  Window split() {
    const PaddedView runs = whole_runs(rest_, separators_);
    if (!runs.empty()) return {runs, find_edges(runs, separators_, edges_)};
    const PaddedView run = first_run(rest_, separators_);
    edges_.data()[0] = 0;
    edges_.data()[1] = static_cast<std::uint32_t>(run.size());
    return {run, {edges_.data(), 2}};
  }

  std::span<Word> terms_of(Window window) {
    if (!lowercaser_ || window.text.size() > kLongestTermBytes) return take_words(window);
    window.text = lowercaser_->lower(window.text);
    const std::span<Word> words = take_words(window);
    if (lowercaser_->left_capitals()) {
      relowered_.clear();
      for (Word& word : words) word.text = relowered_.emplace_back(lowercase(word.text)).view();
    }
    return words;
  }

  /// Numbers the window's words, and moves past it.
  std::span<Word> take_words(Window window) {
    const std::span<Word> words(words_.data(), window.edges.size() / 2);
    const std::uint32_t offset = offset_;
    std::uint32_t position = position_;
    const std::uint32_t* edge = window.edges.data();
    for (Word& word : words) {
      word = {{window.text.data() + edge[0], edge[1] - edge[0]}, offset + edge[0], position++};
      edge += 2;
    }
    position_ = position;
    offset_ += static_cast<std::uint32_t>(window.text.size());
    rest_.remove_prefix(window.text.size());
    return words;
  }

  ByteSet separators_ = kWhitespace;
  std::optional<WindowLowercaser> lowercaser_;
  std::deque<PaddedString> relowered_;
  OffsetBuffer edges_;
  std::vector<Word> words_ = std::vector<Word>(kWindowBytes);

  PaddedView rest_;
  std::uint32_t offset_ = 0;
  std::uint32_t position_ = 0;
};

Tokenizer::Tokenizer(const TokenRules& rules, std::uint64_t memory_bytes)
    : pipeline_(std::make_unique<Pipeline>(rules, memory_bytes)) {}
Tokenizer::Tokenizer(Tokenizer&& other) noexcept = default;
Tokenizer& Tokenizer::operator=(Tokenizer&& other) noexcept = default;
Tokenizer::~Tokenizer() = default;

const ByteSet& Tokenizer::separators() const { return pipeline_->separators(); }
void Tokenizer::start(PaddedView text) { pipeline_->start(text); }
std::span<const Word> Tokenizer::next() { return pipeline_->next(); }
std::uint32_t Tokenizer::word_count() const { return pipeline_->word_count(); }

}  // namespace mrmpi
