#include "search/best.hpp"

#include <algorithm>
#include <bit>

namespace mrmpi::search {

namespace {
/// Names are read only at the end, unless this many more than `top` tie at the floor.
constexpr std::size_t kMostTies = 4096;
/// The vector sort is slow to start.
constexpr std::size_t kFewToSort = 32;

hwy::uint128_t candidate_of(Score score, compact::DocumentNumber document) {
  return {.lo = document, .hi = std::bit_cast<std::uint64_t>(score)};
}

}  // namespace

void Best::start(std::uint64_t top) {
  top_ = top;
  floor_ = 0;
  floor_name_.reset();
  candidates_.clear();
  new_ones_ = 0;
}

void Best::add(compact::DocumentNumber shelf, const Hits& hits) {
  for (std::size_t i = 0; i < hits.size; ++i) {
    if (hits.scores[i] < floor_) continue;
    const compact::DocumentNumber document = shelf + hits.places[i];
    if (floor_name_ && hits.scores[i] == floor_ && !documents_.precedes(document, *floor_name_))
      continue;
    candidates_.push_back(candidate_of(hits.scores[i], document));
    ++new_ones_;
  }
  if (candidates_.size() >= top_ && 3 * new_ones_ > candidates_.size()) prune();
}

void Best::prune() {
  new_ones_ = 0;
  if (candidates_.size() <= kFewToSort) {
    std::ranges::sort(candidates_, std::greater(), &Candidate::hi);
  } else {
    sorter_(candidates_.data(), candidates_.size(), hwy::SortDescending());
  }
  if (candidates_.size() < top_) return;
  const std::uint64_t least = candidates_[top_ - 1].hi;
  if (std::bit_cast<Score>(least) > floor_) floor_name_.reset();
  floor_ = std::bit_cast<Score>(least);
  while (candidates_.back().hi < least) candidates_.pop_back();
  if (candidates_.size() - top_ < std::max<std::size_t>(kMostTies, top_)) return;
  const std::vector<Ranked> best = rank_by_name();
  floor_name_ = best.back().name;
  candidates_.clear();
  for (const Ranked& each : best) candidates_.push_back(candidate_of(each.score, each.document));
}

std::vector<Ranked> Best::rank_by_name() {
  for (const Candidate& each : candidates_) documents_.prefetch_name(each.lo);
  std::vector<Ranked> ranked;
  ranked.reserve(candidates_.size());
  names_.clear();
  for (const Candidate& each : candidates_) {
    const PaddedView name = documents_.name(each.lo);
    const std::size_t start = names_.size();
    copy_padded(name, names_.resize(start + name.size()) + start);
    ranked.push_back({each.lo, std::bit_cast<Score>(each.hi), name});
  }
  // Only now do the copies stay where they are.
  compact::ByteReader in(names_.view());
  for (Ranked& each : ranked) each.name = in.bytes(each.name.size());
  for (auto first = ranked.begin(), end = first; first != ranked.end(); first = end) {
    while (++end != ranked.end() && end->score == first->score) {
    }
    std::ranges::sort(first, end, {}, &Ranked::name);
  }
  ranked.resize(std::min(top_, ranked.size()));
  return ranked;
}

std::vector<Ranked> Best::take() {
  prune();
  return rank_by_name();
}

}  // namespace mrmpi::search
