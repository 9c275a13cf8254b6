#include <algorithm>

#include "compact/posting_cursor.hpp"
#include "search/matcher.hpp"

namespace mrmpi::search {

namespace {

using compact::PostingCursor;

/// Follows the rarest word. Positions are read only in documents that have all the words, and
/// whose counts allow a good enough score.
class PhraseMatcher final : public Matcher {
 public:
  /// `words` come rarest first.
  PhraseMatcher(const Shelf& shelf, std::vector<PhraseWord> words, const Bm25& bm25)
      : Matcher(least_bound(words, bm25), words[0].list->documents()), shelf_(shelf), bm25_(bm25) {
    words_.reserve(words.size());
    for (PhraseWord& word : words) words_.emplace_back(std::move(word));
  }

  Place collect(Place begin, Place end, Score floor, Hits& hits) override {
    hits.size = 0;
    const compact::Sieve sieve = bm25_.sieve(floor);
    PostingCursor& lead = words_[0].cursor;
    for (; lead.seek(begin); begin = lead.last() + 1) {
      if (begin >= end || hits.size > 0) return begin;
      if (bm25_.bound(lead.block().peak) < floor) continue;
      const std::span<const Place> all = lead.documents();
      const float* const lengths = shelf_.lengths_of(all);
      compact::Numbers passed;
      const std::size_t count =
          sift(all.data(), lead.counts(), 0, all.size(), lengths, sieve, passed.data());
      for (const std::uint32_t i : std::span(passed.data(), count)) {
        if (all[i] >= end) return all[i];
        if (all[i] < begin) continue;
        words_[0].index = i;
        const Score found = score_from_lead(all[i], lengths[all[i]], floor);
        hits.add(all[i], found, found != kNoMatch);
      }
    }
    return kNoPlace;
  }

  void score(std::span<const Place> documents, Score* scores) override {
    const float* const lengths = shelf_.lengths_of(documents);
    for (const Place document : documents) {
      *scores++ =
          words_[0].find(document) ? score_from_lead(document, lengths[document], 0) : kNoMatch;
    }
  }

 private:
  struct Cursor : PhraseWord {
    explicit Cursor(PhraseWord word) : PhraseWord(std::move(word)), cursor(*list) {}

    bool find(Place document) {
      return cursor.seek(document) && (index = cursor.find(document)) != PostingCursor::kAbsent;
    }

    PostingCursor cursor;
    /// Of the present document, in the cursor's block.
    std::size_t index = 0;
  };

  /// A phrase occurs no more often than any of its words.
  static Score least_bound(std::span<const PhraseWord> words, const Bm25& bm25) {
    Score least = bm25.bound(words[0].list->peak());
    for (const PhraseWord& word : words) least = std::min(least, bm25.bound(word.list->peak()));
    return least;
  }

  /// Returns the phrase's score in `document`, on which words_[0] must stand. It may return
  /// kNoMatch for a score below `floor`.
  Score score_from_lead(Place document, float length, Score floor) {
    const std::span<Cursor> others = std::span(words_).subspan(1);
    for (Cursor& word : others) {
      if (!word.find(document)) return kNoMatch;
    }
    if (floor > 0) {
      std::uint32_t most = UINT32_MAX;
      for (Cursor& word : words_) most = std::min(most, word.cursor.count(word.index));
      if (bm25_.score(most, length) < floor) return kNoMatch;
    }
    Cursor& lead = words_[0];
    lead.cursor.start_positions(lead.index);
    starts_.resize(lead.cursor.count(lead.index));
    for (std::int64_t& start : starts_)
      start = std::int64_t{lead.cursor.next_position()} - lead.position;
    for (Cursor& word : others) {
      keep_starts_with(word);
      if (starts_.empty()) return kNoMatch;
    }
    return bm25_.score(static_cast<std::uint32_t>(starts_.size()), length);
  }

  void keep_starts_with(Cursor& word) {
    word.cursor.start_positions(word.index);
    std::uint32_t left = word.cursor.count(word.index);
    std::int64_t position = INT64_MIN;
    std::size_t kept = 0;
    for (const std::int64_t start : starts_) {
      const std::int64_t wanted = start + word.position;
      for (; position < wanted && left > 0; --left) position = word.cursor.next_position();
      starts_[kept] = start;
      kept += position == wanted ? 1 : 0;
    }
    starts_.resize(kept);
  }

  Shelf shelf_;
  Bm25 bm25_;
  std::vector<Cursor> words_;
  /// Where the phrase may start in the present document.
  std::vector<std::int64_t> starts_;
};

}  // namespace

std::unique_ptr<Matcher> match_phrase(const Shelf& shelf, std::vector<PhraseWord> words,
                                      const Bm25& bm25) {
  std::ranges::sort(words, {}, [](const PhraseWord& word) { return word.list->documents(); });
  return std::make_unique<PhraseMatcher>(shelf, std::move(words), bm25);
}

}  // namespace mrmpi::search
