#include "core/step.hpp"

#include <fmt/format.h>

#include <boost/serialization/vector.hpp>

#include "cluster/world.hpp"
#include "core/balance.hpp"
#include "core/map_phase.hpp"
#include "core/reducer.hpp"
#include "core/saved_map.hpp"
#include "core/saved_parts.hpp"
#include "core/total_order.hpp"

namespace mrmpi {

namespace {

/// Collective. Merges neighbouring runs if there are too many to send, or if that drops the records
/// of `finished` partitions.
void condense(World& world, const Merging& merging, std::uint64_t most_runs,
              const std::vector<bool>& finished) {
  const bool drops = std::count(finished.begin(), finished.end() - 1, true) > 0;
  const std::uint64_t all_runs = world.sum(merging.runs.all().size());
  if (world.size() == 1 || (all_runs <= most_runs && !drops)) return;
  world.together([&] {
    std::vector<Run> runs = merging.runs.take();
    std::ranges::stable_sort(runs, {}, [](const Run& run) { return run.splits.begin; });
    for (auto first = runs.begin(), end = first; first != runs.end(); first = end) {
      while (++end != runs.end() && end->splits.begin <= end[-1].splits.end) {
      }
      const std::vector neighbours(std::move_iterator{first}, std::move_iterator{end});
      if (neighbours.size() > 1 || drops) {
        merging.join(neighbours, finished);
      } else {
        merging.runs.add(neighbours[0]);
      }
    }
  });
}

/// Collective. All ranks' tallies, as ReduceTask has them.
std::vector<Tally> running_tallies(const World& world, const std::vector<Tally>& mine) {
  std::vector<Tally> all = world.all_gather_items(mine);
  std::ranges::sort(all);
  for (std::size_t i = 1; i < all.size(); ++i) all[i].count += all[i - 1].count;
  return all;
}

/// Collective. Returns what this rank wrote.
std::vector<WrittenSlice> reduce_phase(World& world, Recorder& recorder, const Step& step,
                                       Reducer& reducer, std::vector<Slice> slices,
                                       const SlicePlan& plan) {
  std::vector<WrittenSlice> written;
  std::vector<WrittenSlice> shared;
  const auto keep = [&](WrittenSlice slice) {
    if (step.checkpoint != nullptr) save_slice(*step.checkpoint, slice, [&] { world.poll(); });
    if (!slice.extents.empty() && slice.partition != step.partitions.side()) {
      recorder.step().counters["bytes_written"] += slice.extents[0].size;
    }
    add_counters(recorder.step().job_counters, slice.counters);
    written.push_back(std::move(slice));
  };

  std::uint64_t bytes = 0;
  for (const Slice& slice : slices) {
    for (const Segment& segment : slice.segments) bytes += segment.end - segment.begin;
  }
  recorder.begin_phase("reduce", world.sum(bytes));
  world.together([&] {
    for (Slice& slice : slices) {
      reducer.reduce(std::move(slice), plan, [&](WrittenSlice done) {
        done.slices == 1 ? keep(std::move(done)) : shared.push_back(std::move(done));
      });
    }
    recorder.end_phase();
  });

  recorder.begin_phase("write");
  step.sink.join(world, shared, [&](std::uint64_t total) { recorder.set_total(total); });
  // Shared parts are finished only now, and saving that fact takes a moment.
  world.on_stop(StopPolicy::ignore);
  world.together([&] { std::ranges::for_each(shared, keep); });
  world.on_stop(StopPolicy::interrupt);
  return written;
}

void warn_of_damage(Recorder& recorder, std::uint64_t count, const char* what) {
  if (count == 0) return;
  recorder.warn(
      fmt::format("{} of the checkpoint's {} were damaged, and are made again", count, what));
}

}  // namespace

StepResult run_step(World& world, Recorder& recorder, Step step, PageStore& store,
                    const std::function<void(const MapFacts&)>& on_mapped) {
  const bool resumes = step.checkpoint != nullptr && step.checkpoint->resumed;
  SavedParts parts;
  if (resumes) parts = restore_parts(world, *step.checkpoint, step.partitions.end());
  parts.finished.resize(step.partitions.end());
  if (step.settings.side_table.empty()) parts.finished.back() = true;
  const bool has_work = std::ranges::count(parts.finished, false) > 0;

  RunList runs(store, world.size());
  RestoredMap restored;
  if (resumes) restored = restore_map(world, *step.checkpoint, has_work ? &runs : nullptr);
  warn_of_damage(recorder, parts.damaged, "finished parts");
  warn_of_damage(recorder, restored.damaged, "map files");
  auto [facts, speed] = map_phase(world, recorder, step, restored.finished, runs);
  add_counters(recorder.step().counters, facts.counters);
  add_counters(recorder.step().job_counters, facts.job_counters);
  facts.add(restored.facts);
  on_mapped(facts);

  StepResult result = {{}, facts.job_counters};
  if (has_work) {
    const Budget& budget = step.budget;
    const Merging merging = {step.settings.format, step.partitions, runs, budget.merge_bytes,
                             [&](std::uint64_t bytes) { world.poll(bytes); }};
    recorder.begin_phase("exchange");
    const bool needs_cuts = step.partitions.need_cuts();
    condense(world, merging, budget.most_runs,
             needs_cuts ? std::vector(parts.finished.size(), false) : parts.finished);
    const std::vector<std::string> cuts =
        needs_cuts ? choose_cuts(world, runs.all(), step.partitions) : std::vector<std::string>();
    step.partitions.set_cuts(cuts);
    const Slicing slicing = std::min(step.settings.slicing, step.sink.finest_slicing());
    const PairFormat& format = step.settings.format;
    const std::vector<double> speeds = measure_speeds(world, speed);
    const SlicePlan plan = plan_slices(world, runs.all(),
                                       {step.partitions, slicing, budget.least_slicing_gain,
                                        format.combines() && !format.subkeys && format.text_keys,
                                        step.settings.sliced_subkey_bytes},
                                       speeds);
    // Each round waits for the slowest rank.
    const std::uint64_t round_bytes =
        std::ranges::min(speeds) < 1 ? budget.large_round_bytes : budget.round_bytes;
    std::vector<Slice> slices = shuffle(world, runs.take(), plan, store, round_bytes,
                                        [&](std::uint64_t bytes) { recorder.set_total(bytes); });
    for (const Slice& slice : slices) {
      recorder.step().counters["reduce_shuffle_bytes"] += slice.received_bytes;
    }
    const std::vector<Tally> tallies = running_tallies(world, facts.tallies);
    Reducer reducer(step, merging, tallies, parts.finished, recorder);
    result.slices = reduce_phase(world, recorder, step, reducer, std::move(slices), plan);
  }
  result.slices.insert(result.slices.end(), parts.slices.begin(), parts.slices.end());
  for (const WrittenSlice& slice : result.slices) add_counters(result.counters, slice.counters);
  recorder.step().counters["spilled_records"] += runs.spilled_values();
  recorder.step().counters["spilled_bytes"] += store.spilled_bytes();
  return result;
}

}  // namespace mrmpi
