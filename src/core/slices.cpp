#include "core/slices.hpp"

#include <algorithm>
#include <boost/serialization/utility.hpp>
#include <numeric>

#include "base/divide.hpp"
#include "cluster/world.hpp"
#include "core/balance.hpp"
#include "mrmpi/detail/archive.hpp"

namespace mrmpi {

namespace {

/// Enough for each share to come within about a tenth of the mean.
constexpr std::uint64_t kSamplesPerRank = 384;
/// Many ranks draw the same keys, and a key's bytes weigh less than its records do.
constexpr std::uint64_t kDenserForKeys = 8;
/// Sharing a part costs a copy of its text, so a small excess over the mean is left alone.
constexpr double kToleratedExcess = 0.15;

std::vector<std::uint64_t> weigh_partitions(const World& world, std::span<const Run> runs,
                                            const SliceRules& rules) {
  std::vector<std::uint64_t> weights(rules.partitions.end());
  for (const Run& run : runs) {
    for (const Mark& mark : run.marks) {
      weights[rules.partitions.holding(mark.key)] += mark.weight;
    }
  }
  world.sum(weights);
  return weights;
}

struct WholeParts {
  std::vector<Place> bounds;
  /// The greatest of the ranks' loads, each over its speed.
  double longest = 0;
};

WholeParts deal_whole_parts(std::span<const std::uint64_t> weights, Partitions partitions,
                            std::span<const double> speeds) {
  // An empty partition is some work too.
  std::vector<std::uint64_t> loads(weights.begin(), weights.end());
  for (std::uint64_t& load : loads) ++load;
  WholeParts plan;
  const std::vector<std::size_t> starts = divide(loads, speeds);
  for (const std::size_t start : starts)
    plan.bounds.push_back(start_of(partitions, static_cast<std::uint32_t>(start)));
  for (std::size_t rank = 0; rank < speeds.size(); ++rank) {
    const std::uint64_t load =
        std::reduce(weights.data() + starts[rank], weights.data() + starts[rank + 1]);
    plan.longest = std::max(plan.longest, static_cast<double>(load) / speeds[rank]);
  }
  return plan;
}

/// Collective. Sorts all ranks' samples, and returns this rank's stretch of them.
Samples sort_samples(World& world, const Samples& drawn, const SliceRules& rules) {
  std::vector<Place> few = world.gather_items(thin_samples(drawn, world.rank()));
  const std::vector<Place> splitters =
      world.from_root([&] { return choose_splitters(std::move(few), world.size()); });
  std::vector<Samples> outgoing(world.size());
  for (const auto& sample : drawn) outgoing[sorter_of(sample.first, splitters)].push_back(sample);
  return join_samples(world.all_to_all_items(outgoing), rules);
}

}  // namespace

std::pair<std::size_t, std::size_t> SlicePlan::slices_of(Partitions partitions,
                                                         std::uint32_t partition) const {
  const auto first = std::ranges::upper_bound(bounds, start_of(partitions, partition)) - 1;
  const auto end = std::ranges::lower_bound(bounds, start_of(partitions, partition + 1));
  return {first - bounds.begin(), end - first};
}

SlicePlan plan_slices(World& world, std::span<const Run> runs, const SliceRules& rules,
                      std::span<const double> speeds) {
  const std::vector<std::uint64_t> weights = weigh_partitions(world, runs, rules);
  const WholeParts whole = deal_whole_parts(weights, rules.partitions, speeds);
  const std::uint64_t total = std::reduce(weights.begin(), weights.end());
  const double mean = static_cast<double>(total) / std::reduce(speeds.begin(), speeds.end());
  if (rules.slicing == Slicing::whole_parts ||
      whole.longest <=
          mean + std::max(kToleratedExcess * mean, static_cast<double>(rules.least_gain))) {
    return make_plan(whole.bounds, {});
  }

  const std::uint64_t step = total / world.size() / kSamplesPerRank + 1;
  Samples samples;
  world.together([&] {
    samples = rules.weighs_keys
                  ? sample_keys(runs, step / kDenserForKeys + 1, [&] { world.poll(); })
                  : sample_marks(runs, step, world.rank(), rules);
  });
  samples = sort_samples(world, samples, rules);

  std::vector<std::uint64_t> loads(world.size());
  weigh_homes(samples, whole.bounds, loads);
  const std::vector<std::uint64_t> counts =
      world.all_gather(std::reduce(loads.begin(), loads.end()));
  world.sum(loads);
  const std::vector<Excess> cuts = locate(even_out(loads, speeds), samples,
                                          std::reduce(counts.data(), counts.data() + world.rank()));
  return make_plan(whole.bounds, world.all_gather_items(cuts));
}

}  // namespace mrmpi
