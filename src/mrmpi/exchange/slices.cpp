#include "mrmpi/exchange/slices.hpp"

#include <algorithm>
#include <boost/serialization/utility.hpp>
#include <numeric>
#include <optional>

#include "mrmpi/base/archive.hpp"
#include "mrmpi/base/divide.hpp"
#include "mrmpi/base/hash.hpp"
#include "mrmpi/cluster/world.hpp"

namespace mrmpi {

namespace {

/// Enough for each share to come within about a tenth of the mean.
constexpr std::uint64_t kSamplesPerRank = 384;
/// Sharing a part costs a copy of its text, so a small excess over the mean is left alone.
constexpr double kToleratedExcess = 0.15;

/// A place, and how many times it was drawn.
using Samples = std::vector<std::pair<Place, std::uint64_t>>;

std::vector<std::uint64_t> weigh_partitions(const World& world, std::span<const Run> runs,
                                            const SliceRules& rules) {
  std::vector<std::uint64_t> weights(rules.partitions.end());
  for (const Run& run : runs) {
    for (const Mark& mark : run.marks) {
      const std::uint32_t partition = rules.partitions.of(mark.key);
      if (!rules.finished[partition]) weights[partition] += mark.weight;
    }
  }
  world.sum(weights);
  return weights;
}

struct WholeParts {
  std::vector<Place> bounds;
  std::uint64_t fullest = 0;
};

WholeParts deal_whole_parts(std::span<const std::uint64_t> weights, Partitions partitions,
                            std::size_t ranks) {
  std::vector<Load> loads;
  for (const std::uint64_t weight : weights) loads.push_back({weight + 1, /*cuttable=*/false});
  WholeParts plan;
  std::uint32_t partition = 0;
  std::uint64_t before = 0;
  for (const std::uint64_t cut : divide(loads, ranks)) {
    plan.fullest = std::max(plan.fullest, cut - before);
    while (before < cut) before += loads[partition++].weight;
    plan.bounds.push_back(start_of(partitions, partition));
  }
  return plan;
}

/// The nearest place, at or before the mark, at which the job allows a cut.
Place cut_at(const Mark& mark, std::size_t rank, const SliceRules& rules) {
  const bool is_side = rules.partitions.of(mark.key) == rules.partitions.side();
  if (rules.slicing == Slicing::between_keys || is_side || !mark.whole) return {mark.key, {}};
  return {mark.key, mark.subkey, rules.slicing == Slicing::between_values ? rank : 0};
}

/// Draws a sample at every `step` of weight. Ranks start at different points, or else ranks with
/// similar text would all draw the same keys.
Samples draw_samples(std::span<const Run> runs, std::uint64_t step, std::size_t rank,
                     const SliceRules& rules) {
  Samples samples;
  std::uint64_t passed = hash_bytes({}, rank) % step;
  for (const Run& run : runs) {
    for (const Mark& mark : run.marks) {
      if (rules.finished[rules.partitions.of(mark.key)]) continue;
      passed += mark.weight;
      if (passed >= step) samples.emplace_back(cut_at(mark, rank, rules), passed / step);
      passed %= step;
    }
  }
  return samples;
}

std::vector<Place> choose_bounds(const std::vector<std::string>& drawn, Partitions partitions) {
  Samples samples;
  for (const std::string& bytes : drawn) {
    std::ranges::move(unpack<Samples>(bytes), std::back_inserter(samples));
  }
  std::sort(samples.begin(), samples.end());
  std::uint64_t total = 0;
  for (const auto& sample : samples) total += sample.second;

  const std::size_t ranks = drawn.size();
  std::vector<Place> bounds = {start_of(partitions, 0)};
  std::uint64_t before = 0;
  for (const auto& [place, count] : samples) {
    while (bounds.size() < ranks && (before + count / 2) * ranks >= bounds.size() * total) {
      bounds.push_back(place);
    }
    before += count;
  }
  bounds.resize(ranks + 1, start_of(partitions, partitions.end()));
  return bounds;
}

}  // namespace

std::vector<Place> plan_slices(World& world, std::span<const Run> runs, const SliceRules& rules) {
  const std::vector<std::uint64_t> weights = weigh_partitions(world, runs, rules);
  WholeParts whole = deal_whole_parts(weights, rules.partitions, world.size());
  const std::uint64_t mean = std::reduce(weights.begin(), weights.end()) / world.size();
  const auto tolerated = static_cast<std::uint64_t>(kToleratedExcess * static_cast<double>(mean));
  if (rules.slicing == Slicing::whole_parts ||
      whole.fullest <= mean + weights.size() + std::max(tolerated, rules.least_gain)) {
    return std::move(whole.bounds);
  }

  const std::uint64_t step = mean / kSamplesPerRank + 1;
  const auto drawn = world.gather(pack(draw_samples(runs, step, world.rank(), rules)));
  std::string bounds;
  world.on_root([&] { bounds = pack(choose_bounds(drawn, rules.partitions)); });
  return unpack<std::vector<Place>>(world.broadcast(bounds));
}

}  // namespace mrmpi
