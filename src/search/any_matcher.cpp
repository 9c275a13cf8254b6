#include <algorithm>
#include <bit>

#include "search/sums.hpp"

namespace mrmpi::search {

namespace {

/// MaxScore. The weakest children, which together can't reach the floor, only score the documents
/// that the others find. Those others are summed in an array, a window of documents at a time.
class AnyMatcher final : public Matcher {
 public:
  /// `children` come weakest first.
  explicit AnyMatcher(Matchers children)
      : Matcher(sum_of_bounds(children), sum_of_costs(children)),
        children_(std::move(children)),
        next_(children_.size()) {
    for (const auto& child : children_) weaker_.push_back(weaker_.back() + child->bound);
  }

  Place collect(Place begin, Place end, Score floor, Hits& hits) override {
    hits.size = 0;
    const auto weak = static_cast<std::size_t>(
        std::lower_bound(weaker_.begin() + 1, weaker_.end(), floor) - weaker_.begin() - 1);
    if (weak == children_.size()) return kNoPlace;
    begin = std::max(begin, next_match(weak));
    if (begin >= end) return begin;

    Place next = 0;
    if (weak + 1 == children_.size()) {
      next = next_[weak] = children_[weak]->collect(begin, end, floor - weaker_[weak], hits);
    } else {
      end = std::min<Place>(end, begin + kWindow);
      for (std::size_t i = weak; i < children_.size(); ++i)
        add_to_window(i, begin, end, floor, hits);
      take_window(begin, floor - weaker_[weak], hits);
      next = next_match(weak);
    }
    for (std::size_t i = weak; i-- > 0;)
      narrow(hits, *children_[i], Role::optional, floor - weaker_[i]);
    return next;
  }

  void score(std::span<const Place> documents, Score* scores) override {
    std::fill_n(scores, documents.size(), kNoMatch);
    std::array<Score, Hits::kMost> more;
    for (const auto& child : children_) {
      child->score(documents, more.data());
      for (std::size_t i = 0; i < documents.size(); ++i) {
        if (more[i] != kNoMatch) scores[i] = std::max(scores[i], 0.0) + more[i];
      }
    }
  }

 private:
  static constexpr Place kWindow = Hits::kMost;

  struct Window {
    std::array<Score, kWindow> sums{};
    /// A bit for each document that has a sum.
    std::array<std::uint64_t, kWindow / 64> found{};
  };

  static std::uint64_t sum_of_costs(const Matchers& children) {
    std::uint64_t sum = 0;
    for (const auto& child : children) sum += child->cost;
    return sum;
  }

  /// The first place at which any child, other than the first `weak`, may have its next hit.
  [[nodiscard]] Place next_match(std::size_t weak) const {
    return std::ranges::min(std::span(next_).subspan(weak));
  }

  /// Adds the scores of child `i`, from `begin` up to `end`, to the window. Overwrites `room`.
  void add_to_window(std::size_t i, Place begin, Place end, Score floor, Hits& room) {
    if (!window_) window_ = std::make_unique<Window>();
    Matcher& child = *children_[i];
    for (Place& next = next_[i] = std::max(next_[i], begin); next < end;) {
      next = child.collect(next, end, floor - (bound - child.bound), room);
      for (std::size_t hit = 0; hit < room.size; ++hit) {
        const Place at = room.places[hit] - begin;
        window_->sums[at] += room.scores[hit];
        window_->found[at / 64] |= std::uint64_t{1} << at % 64;
      }
    }
  }

  void take_window(Place begin, Score floor, Hits& hits) {
    hits.size = 0;
    for (Place word = 0; word < window_->found.size(); ++word) {
      for (auto bits = std::exchange(window_->found[word], 0); bits != 0; bits &= bits - 1) {
        const Place at = 64 * word + static_cast<Place>(std::countr_zero(bits));
        const Score sum = std::exchange(window_->sums[at], 0);
        hits.add(begin + at, sum, sum >= floor);
      }
    }
  }

  Matchers children_;
  /// For each child, and one more for the end: the sum of the bounds before it.
  std::vector<Score> weaker_ = {0};
  /// For each child, where its collect() said to go on.
  std::vector<Place> next_;
  std::unique_ptr<Window> window_;
};

}  // namespace

std::unique_ptr<Matcher> match_any(Matchers children) {
  if (children.size() == 1) return std::move(children[0]);
  std::ranges::sort(children, {}, [](const auto& child) { return child->bound; });
  return std::make_unique<AnyMatcher>(std::move(children));
}

}  // namespace mrmpi::search
