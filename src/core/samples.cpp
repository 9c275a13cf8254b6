#include "core/samples.hpp"

#include <map>

#include "base/hash.hpp"
#include "base/ticker.hpp"
#include "runs/cursor.hpp"

namespace mrmpi {

namespace {

/// Leaves about eight of a rank's samples.
constexpr std::size_t kThinning = 48;
/// What a line has beside its key.
constexpr std::uint64_t kLineBytes = 4;

/// The nearest place, at or before the mark, at which the job allows a cut.
Place cut_at(const Mark& mark, std::uint64_t split, const SliceRules& rules) {
  const bool is_side = rules.partitions.of(mark.key) == rules.partitions.side();
  if (rules.slicing == Slicing::between_keys || is_side || !mark.whole) return {mark.key, {}};
  return {mark.key, mark.subkey.substr(0, rules.subkey_bytes),
          rules.slicing == Slicing::between_values ? split : 0};
}

}  // namespace

Samples sample_marks(std::span<const Run> runs, std::uint64_t step, std::size_t rank,
                     const SliceRules& rules) {
  Samples samples;
  // Ranks start at different points, or else those with similar text would all draw the same keys.
  std::uint64_t passed = hash_bytes({}, rank) % step;
  for (const Run& run : runs) {
    for (const Mark& mark : run.marks) {
      passed += mark.weight;
      if (passed >= step)
        samples.emplace_back(cut_at(mark, run.splits.begin, rules), passed / step);
      passed %= step;
    }
  }
  return join_samples(std::move(samples), rules);
}

Samples sample_keys(std::span<const Run> runs, std::uint64_t step,
                    const std::function<void()>& poll) {
  std::map<Place, std::uint64_t> drawn;
  Ticker ticker(poll);
  for (const Run& run : runs) {
    Segment all = run.whole();
    all.is_kept = true;
    for (KeyCursor cursor(all, Place(), 16 * kKiB); cursor.next(); ticker.step()) {
      const PaddedView key = cursor.key();
      const auto chance = static_cast<std::uint64_t>(__uint128_t{hash_bytes(key)} * step >> 64U);
      if (const std::uint64_t weight = key.size() + kLineBytes + chance; weight >= step) {
        drawn[{std::string(key.substr(0, Mark::kMostBytes)), {}}] = weight / step;
      }
    }
  }
  return {drawn.begin(), drawn.end()};
}

Samples join_samples(Samples samples, const SliceRules& rules) {
  std::ranges::sort(samples);
  Samples joined;
  for (auto& [place, count] : samples) {
    if (joined.empty() || joined.back().first != place) joined.emplace_back(std::move(place), 0);
    joined.back().second = rules.weighs_keys ? count : joined.back().second + count;
  }
  return joined;
}

std::vector<Place> thin_samples(const Samples& samples, std::size_t rank) {
  std::vector<Place> few;
  for (std::size_t i = hash_bytes({}, rank) % kThinning; i < samples.size(); i += kThinning) {
    few.push_back(samples[i].first);
  }
  return few;
}

std::vector<Place> choose_splitters(std::vector<Place> few, std::size_t ranks) {
  std::ranges::sort(few);
  std::vector<Place> splitters;
  for (std::size_t rank = 1; rank < ranks && !few.empty(); ++rank) {
    splitters.push_back(few[rank * few.size() / ranks]);
  }
  return splitters;
}

std::size_t sorter_of(const Place& place, std::span<const Place> splitters) {
  return static_cast<std::size_t>(std::ranges::upper_bound(splitters, place) - splitters.begin());
}

}  // namespace mrmpi
