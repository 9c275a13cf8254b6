#pragma once

#include <cstdint>

#include "text/memo.hpp"
#include "text/simple_words.hpp"
#include "text/window.hpp"
#include "text/word_breaker.hpp"

namespace mrmpi {

/// Finds Unicode words. A vector scan cuts text into chunks, most of which are plainly one word.
/// The others go to a memo, then to SimpleWords, and only then to ICU.
class Segmenter {
 public:
  /// `folds` is TokenRules::folds, and `memory_bytes` bounds the memo.
  Segmenter(bool folds, std::uint64_t memory_bytes);

  [[nodiscard]] const ByteSet& separators() const { return simple_.classes().separators; }
  /// Finds the words in the first window of `text`, which mustn't be empty. The result is valid
  /// until the next call.
  Window split(PaddedView text);

 private:
  /// Bit i is set if a word starts, or ends, at byte i of a short chunk.
  struct EdgeBits {
    std::uint32_t starts = 0;
    std::uint32_t ends = 0;
    bool is_unfolded = false;
  };

  Window split_runs(PaddedView runs);
  Window split_long_run(PaddedView text);
  Window take_long_segment(PaddedView text);
  // These write edges counted from the chunk's start, and return their end.
  std::uint32_t* recall(PaddedView chunk, std::uint32_t* edges, bool& is_unfolded);
  std::uint32_t* segment(PaddedView chunk, std::uint32_t* edges);
  /// Writes a word's edges, without the underscores that mark italics, and returns their end.
  std::uint32_t* add_word(PaddedView text, Segment word, std::uint32_t* edges) const;
  [[nodiscard]] bool has_unfolded(PaddedView text, Offsets edges) const;
  /// Adds the numbers of the words with these edges, which lie in `edges_`, to `unfolded_`.
  void note_unfolded(Offsets edges);

  bool folds_;
  WordBreaker icu_{folds_};
  SimpleWords simple_{icu_};
  Memo<ShortText, EdgeBits> memo_;
  OffsetBuffer chunk_edges_;
  OffsetBuffer mixed_ends_;
  std::vector<std::uint32_t> unfolded_;
  /// Words may touch, so each byte can be two edges.
  std::vector<std::uint32_t> edges_ = std::vector<std::uint32_t>(2 * kWindowBytes);
};

}  // namespace mrmpi
