#include "search/best.hpp"

#include <algorithm>

namespace mrmpi::search {

namespace {
/// Names are read only at the end, unless this many more than `top` tie at the floor.
constexpr std::size_t kMostTies = 4096;
}  // namespace

void Best::add(compact::DocumentNumber shelf, const Hits& hits) {
  for (std::size_t i = 0; i < hits.size; ++i) {
    if (hits.scores[i] < floor_) continue;
    candidates_.push_back({hits.scores[i], shelf + hits.places[i]});
    ++new_ones_;
  }
  if (candidates_.size() >= top_ && 3 * new_ones_ > candidates_.size()) prune();
}

void Best::prune() {
  new_ones_ = 0;
  const auto last = candidates_.begin() + static_cast<std::ptrdiff_t>(top_ - 1);
  std::ranges::nth_element(candidates_, last, std::greater(), &Candidate::score);
  floor_ = last->score;
  candidates_.erase(std::remove_if(last + 1, candidates_.end(),
                                   [&](const Candidate& each) { return each.score < floor_; }),
                    candidates_.end());
  if (candidates_.size() - top_ < std::max<std::size_t>(kMostTies, top_)) return;
  const std::vector<Ranked> best = first_of(candidates_, top_);
  candidates_.clear();
  for (const Ranked& each : best) candidates_.push_back({each.score, each.document});
}

std::vector<Ranked> Best::first_of(std::span<Candidate> some, std::size_t count) {
  std::ranges::sort(some, std::greater(), &Candidate::score);
  std::vector<Ranked> ranked;
  ranked.reserve(some.size());
  for (const Candidate& each : some)
    ranked.push_back({each.document, each.score, std::string(documents_.name(each.document))});
  for (auto first = ranked.begin(), end = first; first != ranked.end(); first = end) {
    while (++end != ranked.end() && end->score == first->score) {
    }
    std::ranges::sort(first, end, {}, &Ranked::name);
  }
  ranked.resize(std::min(count, ranked.size()));
  return ranked;
}

std::vector<Ranked> Best::take() {
  if (candidates_.size() > top_) prune();
  return first_of(candidates_, top_);
}

}  // namespace mrmpi::search
