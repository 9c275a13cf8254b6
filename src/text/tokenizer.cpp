#include "text/tokenizer.hpp"

#include <algorithm>
#include <optional>

#include "mrmpi/detail/error.hpp"
#include "text/lowercase.hpp"
#include "text/segmenter.hpp"
#include "text/term_filter.hpp"
#include "text/window.hpp"

namespace mrmpi {
namespace {

constexpr ByteSet kPunctuation = kWhitespace.with(R"(,.;<>-?\/!'":=*{}()$[])");

}  // namespace

/// Each window of text is split, lowered and filtered. A stage that isn't needed isn't built.
class Tokenizer::Pipeline {
 public:
  Pipeline(const TokenRules& rules, std::uint64_t memory_bytes)
      : filters_all_(!rules.stem.empty() || !rules.stopwords.empty()),
        filter_(rules, memory_bytes / 2) {
    if (rules.tokens == "unicode") {
      separators_ = segmenter_.emplace(rules.folds, memory_bytes / 2).separators();
    } else if (rules.tokens == "punctuation") {
      separators_ = kPunctuation;
    } else if (rules.tokens != "whitespace") {
      throw UsageError("unknown --tokens " + printable(rules.tokens) +
                       "; use whitespace, punctuation or unicode");
    }
    if (rules.letter_case == "lower") {
      if (!filter_.language().has_own_case()) lowercaser_.emplace();
    } else if (rules.letter_case != "keep") {
      throw UsageError("unknown --case " + printable(rules.letter_case) + "; use keep or lower");
    }
  }

  [[nodiscard]] const ByteSet& separators() const { return separators_; }
  [[nodiscard]] std::uint64_t word_count() const { return position_; }

  void start() { offset_ = position_ = 0; }
  void append(PaddedView text) { rest_ = text; }
  void start_field(PaddedView text) {
    ++offset_;
    position_ += kFieldGap;
    append(text);
  }

  WordBatch next() {
    while (!rest_.empty()) {
      const Window window = segmenter_ ? segmenter_->split(rest_) : split();
      const bool lowers = lowercaser_ && window.text.size() <= kLongestTermBytes;
      WordBatch batch =
          take_words({lowers ? lowercaser_->lower(window.text) : window.text, window.edges});
      const Offsets capitals = lowers ? lowercaser_->irregular_capitals() : Offsets();
      if (filters_all_ || !capitals.empty() || !window.unfolded.empty()) {
        std::span<Word> words(words_.data(), batch.size);
        for (std::size_t i = 0; i < words.size(); ++i) words[i] = batch[i];
        words = filters_all_ ? filter_.apply(words)
                             : filter_.apply(words, irregular_words(window, capitals));
        batch.size = words.size();
        batch.made = words.data();
      }
      if (batch.size > 0) return batch;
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

  /// The numbers of the words that are unfolded, or hold any of the irregular `capitals`.
  Offsets irregular_words(const Window& window, Offsets capitals) {
    if (capitals.empty()) return window.unfolded;
    irregular_.assign(window.unfolded.begin(), window.unfolded.end());
    for (const std::uint32_t capital : capitals) {
      const auto edges = std::ranges::upper_bound(window.edges, capital) - window.edges.begin();
      if (edges % 2 == 1) irregular_.push_back(static_cast<std::uint32_t>(edges / 2));
    }
    std::ranges::sort(irregular_);
    return {irregular_.begin(), std::unique(irregular_.begin(), irregular_.end())};
  }

  /// Numbers the window's words, and moves past it.
  WordBatch take_words(Window window) {
    const WordBatch batch = {.size = window.edges.size() / 2,
                             .text = window.text,
                             .edges = window.edges.data(),
                             .offset = offset_,
                             .position = position_};
    position_ += batch.size;
    offset_ += window.text.size();
    rest_.remove_prefix(window.text.size());
    return batch;
  }

  ByteSet separators_ = kWhitespace;
  std::optional<Segmenter> segmenter_;
  std::optional<WindowLowercaser> lowercaser_;
  /// Whether every word goes through `filter_`. If not, only those do that need folding or have an
  /// irregular capital.
  bool filters_all_;
  TermFilter filter_;
  std::vector<std::uint32_t> irregular_;
  OffsetBuffer edges_;
  std::vector<Word> words_ = std::vector<Word>(kWindowBytes);

  PaddedView rest_;
  std::uint64_t offset_ = 0;
  std::uint64_t position_ = 0;
};

Tokenizer::Tokenizer(const TokenRules& rules, std::uint64_t memory_bytes)
    : pipeline_(std::make_unique<Pipeline>(rules, memory_bytes)) {}
Tokenizer::Tokenizer(Tokenizer&& other) noexcept = default;
Tokenizer& Tokenizer::operator=(Tokenizer&& other) noexcept = default;
Tokenizer::~Tokenizer() = default;

const ByteSet& Tokenizer::separators() const { return pipeline_->separators(); }
void Tokenizer::start(PaddedView text) {
  pipeline_->start();
  append(text);
}

void Tokenizer::append(PaddedView text) { pipeline_->append(text); }
void Tokenizer::start_field(PaddedView text) { pipeline_->start_field(text); }
WordBatch Tokenizer::next() { return pipeline_->next(); }
std::uint64_t Tokenizer::word_count() const { return pipeline_->word_count(); }

}  // namespace mrmpi
