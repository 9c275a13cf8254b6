#include <algorithm>

#include "search/sums.hpp"

namespace mrmpi::search {

namespace {

/// Every document, with a score of 0.
class Everything final : public Matcher {
 public:
  explicit Everything(Place documents) : Matcher(0, documents) {}

  Place collect(Place begin, Place end, Score floor, Hits& hits) override {
    hits.size = 0;
    for (; floor <= 0 && begin < cost; hits.add(begin++, 0)) {
      if (begin >= end || hits.size == Hits::kMost) return begin;
    }
    return kNoPlace;
  }
  void score(std::span<const Place> documents, Score* scores) override {
    std::fill_n(scores, documents.size(), 0);
  }
};

/// Collects from the rarest required child, and has each other child narrow that down.
class AllMatcher final : public Matcher {
 public:
  /// The required children come rarest first, and the optional ones best first.
  explicit AllMatcher(Clauses clauses)
      : Matcher(sum_of_bounds(clauses.required) + sum_of_bounds(clauses.optional),
                clauses.required[0]->cost) {
    for (auto& child : clauses.required) steps_.push_back({std::move(child), Role::required});
    for (auto& child : clauses.optional) steps_.push_back({std::move(child), Role::optional});
    for (auto& child : clauses.excluded) steps_.push_back({std::move(child), Role::excluded});
    for (std::size_t i = steps_.size() - 1; i > 0; --i) {
      const Step& step = steps_[i];
      steps_[i - 1].later = step.later + (step.role == Role::excluded ? 0 : step.child->bound);
    }
  }

  Place collect(Place begin, Place end, Score floor, Hits& hits) override {
    const Place next = steps_[0].child->collect(begin, end, floor - steps_[0].later, hits);
    for (const Step& step : std::span(steps_).subspan(1))
      narrow(hits, *step.child, step.role, floor - step.later);
    return next;
  }

  void score(std::span<const Place> documents, Score* scores) override {
    if (!left_) left_ = std::make_unique<Hits>();
    Hits& left = *left_;
    left.size = 0;
    for (const Place document : documents) left.add(document, 0);
    for (const Step& step : steps_) narrow(left, *step.child, step.role, 0);
    for (std::size_t i = 0; const Place document : documents)
      *scores++ = i < left.size && left.places[i] == document ? left.scores[i++] : kNoMatch;
  }

 private:
  struct Step {
    std::unique_ptr<Matcher> child;
    Role role;
    /// The most that the later steps can add.
    Score later = 0;
  };

  std::vector<Step> steps_;
  std::unique_ptr<Hits> left_;
};

}  // namespace

std::unique_ptr<Matcher> match_all(const Shelf& shelf, Clauses clauses) {
  if (clauses.required.empty())
    clauses.required.push_back(std::make_unique<Everything>(shelf.size));
  std::ranges::sort(clauses.required, {}, [](const auto& child) { return child->cost; });
  std::ranges::sort(clauses.optional, std::greater(),
                    [](const auto& child) { return child->bound; });
  return std::make_unique<AllMatcher>(std::move(clauses));
}

}  // namespace mrmpi::search
