#include <algorithm>

#include "mrmpi/engine/stage.hpp"
#include "mrmpi/exchange/slices.hpp"

namespace mrmpi {

namespace {

/// Collective. Merges this rank's runs into one if there are too many to send, or if that drops
/// the records of parts that a checkpoint has.
void condense_runs(Stage& stage) {
  const std::vector<bool>& finished = stage.saved_parts.finished;
  const bool drops = std::ranges::count(finished, true) > 0;
  const std::uint64_t all_runs = stage.world.sum(stage.runs.all().size());
  if (stage.world.size() == 1 || (all_runs <= stage.budget.most_runs && !drops)) return;
  stage.world.together([&] {
    if (stage.runs.all().size() < 2 && !drops) return;
    std::vector<Segment> segments;
    for (const Run& run : stage.runs.take()) segments.push_back(run.whole());
    const Merging merging = make_merging(stage, segments);
    stage.runs.add(merging.merge(std::move(segments), {}, finished));
  });
}

}  // namespace

Merging make_merging(Stage& stage, std::span<const Segment> segments) {
  constexpr std::uint64_t kCopiesBeside = 4;
  constexpr std::uint64_t kCopiesInAll = 10;
  const std::uint64_t largest = largest_record(segments);
  const Budget& budget = stage.budget;
  const std::uint64_t memory = std::max(budget.merge_bytes, kCopiesInAll * largest);
  stage.store.shrink(budget.store_bytes -
                     std::min(budget.store_bytes, memory - budget.merge_bytes));
  return {stage.settings.format, stage.parts.partitions, stage.runs,
          memory - kCopiesBeside * largest,
          [&world = stage.world](std::uint64_t bytes) { world.poll(bytes); }};
}

std::vector<Slice> exchange_phase(Stage& stage) {
  stage.recorder.begin_phase("exchange");
  condense_runs(stage);
  const SliceRules rules = {
      stage.parts.partitions,
      stage.parts.can_be_shared() ? stage.settings.slicing : Slicing::whole_parts,
      stage.budget.least_slicing_gain};
  const SlicePlan plan = plan_slices(stage.world, stage.runs.all(), rules);
  std::vector<Slice> slices =
      shuffle(stage.world, stage.runs.take(), plan, stage.store, stage.budget.round_bytes,
              [&](std::uint64_t bytes) { stage.recorder.set_total(bytes); });
  for (const Slice& slice : slices)
    stage.recorder.counters["reduce_shuffle_bytes"] += slice.received_bytes;
  return slices;
}

}  // namespace mrmpi
