#include "text/segmenter.hpp"

#include <bit>

#include "text/folding.hpp"

namespace mrmpi {
namespace {

/// Where a run is cut short, a boundary is trusted only if ICU saw this much after it.
constexpr std::size_t kLookaheadBytes = 128;

}  // namespace

Segmenter::Segmenter(bool folds, std::uint64_t memory_bytes) : folds_(folds), memo_(memory_bytes) {}

Window Segmenter::split(PaddedView text) {
  unfolded_.clear();
  const PaddedView runs = whole_runs(text, separators());
  Window window = runs.empty() ? split_long_run(text) : split_runs(runs);
  if (runs.empty() && has_unfolded(text, window.edges)) note_unfolded(window.edges);
  window.unfolded = unfolded_;
  return window;
}

bool Segmenter::has_unfolded(PaddedView text, Offsets edges) const {
  for (std::size_t i = 0; folds_ && i < edges.size(); i += 2) {
    if (!is_folded(text.substr(edges[i], edges[i + 1] - edges[i]))) return true;
  }
  return false;
}

void Segmenter::note_unfolded(Offsets edges) {
  const auto first = static_cast<std::uint32_t>(edges.data() - edges_.data()) / 2;
  for (std::uint32_t i = 0; i < edges.size() / 2; ++i) unfolded_.push_back(first + i);
}

std::uint32_t* Segmenter::add_word(PaddedView text, Segment word, std::uint32_t* edges) const {
  while (folds_ && word.start < word.end && text[word.start] == '_') ++word.start;
  while (folds_ && word.start < word.end && text[word.end - 1] == '_') --word.end;
  if (!word.is_word || word.start == word.end) return edges;
  edges[0] = word.start;
  edges[1] = word.end;
  return edges + 2;
}

Window Segmenter::split_runs(PaddedView runs) {
  const Chunks chunks = find_chunks(runs, simple_.classes(), chunk_edges_, mixed_ends_);
  if (chunks.mixed_ends.empty()) return {runs, chunks.edges};
  const std::uint32_t* from = chunks.edges.data();
  std::uint32_t* to = edges_.data();
  for (const std::uint32_t end : chunks.mixed_ends) {
    for (; from[1] != end; from += 2) to = std::copy_n(from, 2, to);
    const std::uint32_t start = from[0];
    from += 2;
    bool is_unfolded = false;
    const std::uint32_t* last = recall({runs.data() + start, end - start}, to, is_unfolded);
    if (is_unfolded) note_unfolded({to, last});
    for (; to != last; to += 2) {
      to[0] += start;
      to[1] += start;
    }
  }
  return {runs, {edges_.data(), std::copy(from, std::to_address(chunks.edges.end()), to)}};
}

std::uint32_t* Segmenter::recall(PaddedView chunk, std::uint32_t* edges, bool& is_unfolded) {
  if (chunk.size() > ShortText::kCapacity) {
    std::uint32_t* end = segment(chunk, edges);
    is_unfolded = has_unfolded(chunk, {edges, end});
    return end;
  }
  EdgeBits bits = memo_.get(ShortText(chunk), [&] {
    const std::uint32_t* end = segment(chunk, edges);
    EdgeBits found = {.is_unfolded = has_unfolded(chunk, {edges, end})};
    for (const std::uint32_t* edge = edges; edge != end; edge += 2) {
      found.starts |= 1U << edge[0];
      found.ends |= 1U << edge[1];
    }
    return found;
  });
  is_unfolded = bits.is_unfolded;
  for (; bits.starts != 0; bits.starts &= bits.starts - 1, bits.ends &= bits.ends - 1) {
    *edges++ = static_cast<std::uint32_t>(std::countr_zero(bits.starts));
    *edges++ = static_cast<std::uint32_t>(std::countr_zero(bits.ends));
  }
  return edges;
}

std::uint32_t* Segmenter::segment(PaddedView chunk, std::uint32_t* edges) {
  if (const std::uint32_t* end = simple_.find(chunk, edges)) {
    for (const std::uint32_t* edge = edges; edge != end; edge += 2) {
      edges = add_word(chunk, {edge[0], edge[1], /*is_word=*/true}, edges);
    }
    return edges;
  }
  icu_.start(chunk);
  while (const std::optional<Segment> found = icu_.next()) edges = add_word(chunk, *found, edges);
  return edges;
}

/// ICU's memory grows with the run, so it gets a window at a time. The window ends at punctuation
/// if there is any, since dictionaries weigh whole phrases.
Window Segmenter::split_long_run(PaddedView text) {
  // No word crosses this stop, so what comes before it can be cut like any chunk, without ICU.
  constexpr std::string_view kFullStop = "。";
  if (const std::size_t stop = text.substr(0, kWindowBytes).rfind(kFullStop); stop != text.npos) {
    const PaddedView sentences = text.substr(0, stop + kFullStop.size());
    return {sentences, {edges_.data(), segment(sentences, edges_.data())}};
  }
  icu_.start(text.substr(0, kWindowBytes));
  std::uint32_t* to = edges_.data();
  Window to_boundary;
  Window to_punctuation;
  while (const std::optional<Segment> found = icu_.next()) {
    if (found->end > kWindowBytes - kLookaheadBytes) break;
    to = add_word(text, *found, to);
    to_boundary = {text.substr(0, found->end), {edges_.data(), to}};
    if (!found->is_word) to_punctuation = to_boundary;
  }
  if (!to_punctuation.text.empty()) return to_punctuation;
  return to_boundary.text.empty() ? take_long_segment(text) : to_boundary;
}

Window Segmenter::take_long_segment(PaddedView text) {
  for (std::size_t reach = 2 * kWindowBytes;; reach *= 2) {
    const PaddedView run = first_run(text.substr(0, reach), separators());
    icu_.start(run);
    const Segment found = icu_.next().value();
    if (run.size() < reach || found.end + kLookaheadBytes <= reach ||
        found.end > kLongestTermBytes) {
      return {text.substr(0, found.end), {edges_.data(), add_word(text, found, edges_.data())}};
    }
  }
}

}  // namespace mrmpi
