#include "compact/posting_cursor.hpp"
#include "search/matcher.hpp"

namespace mrmpi::search {

namespace {

class WordMatcher final : public Matcher {
 public:
  WordMatcher(const Shelf& shelf, SharedList list, const Bm25& bm25)
      : Matcher(bm25.bound(list->peak()), list->documents()),
        shelf_(shelf),
        list_(std::move(list)),
        cursor_(*list_),
        bm25_(bm25) {}

  Place collect(Place begin, Place end, Score floor, Hits& hits) override {
    // Few enough for the caller's floor to rise often.
    constexpr std::size_t kEnoughHits = 96;
    hits.size = 0;
    const compact::Sieve sieve = bm25_.sieve(floor);
    for (; cursor_.seek(begin); begin = cursor_.last() + 1) {
      begin = std::max(begin, cursor_.block().start);
      if (begin >= end || hits.size >= kEnoughHits) return begin;
      if (bm25_.bound(cursor_.block().peak) < floor) continue;
      if (const Place next = collect_block(begin, end, sieve, hits); next != kNoPlace) return next;
    }
    return kNoPlace;
  }

  void score(std::span<const Place> documents, Score* scores) override {
    std::array<std::uint32_t, Hits::kMost> counts;
    cursor_.count_in(documents, counts.data());
    const float* const lengths = shelf_.lengths_of(documents);
    const Bm25 bm25 = bm25_;
    for (std::size_t i = 0; i < documents.size(); ++i) {
      // With no branch: whether a document has the word is hard to predict.
      const std::array choices = {kNoMatch,
                                  bm25.score(std::max(counts[i], 1U), lengths[documents[i]])};
      scores[i] = choices[counts[i] > 0 ? 1 : 0];
    }
  }

 private:
  /// Returns the block's first document from `end` on, or kNoPlace.
  Place collect_block(Place begin, Place end, compact::Sieve sieve, Hits& hits) {
    const std::span<const Place> all = cursor_.documents();
    const auto index_of = [&](Place place) {
      return static_cast<std::size_t>(std::ranges::lower_bound(all, place) - all.begin());
    };
    const std::size_t first = begin <= all.front() ? 0 : index_of(begin);
    const std::size_t after = end > all.back() ? all.size() : index_of(end);
    const std::uint32_t* const counts = cursor_.counts();
    const float* const lengths = shelf_.lengths_of(all.first(after).subspan(first));
    compact::Numbers passed;
    const std::size_t count = sift(all.data(), counts, first, after, lengths, sieve, passed.data());
    for (const std::uint32_t i : std::span(passed.data(), count))
      hits.add(all[i], bm25_.score(counts[i], lengths[all[i]]));
    return after < all.size() ? all[after] : kNoPlace;
  }

  Shelf shelf_;
  SharedList list_;
  compact::PostingCursor cursor_;
  Bm25 bm25_;
};

}  // namespace

std::unique_ptr<Matcher> match_word(const Shelf& shelf, SharedList list, const Bm25& bm25) {
  return std::make_unique<WordMatcher>(shelf, std::move(list), bm25);
}

}  // namespace mrmpi::search
