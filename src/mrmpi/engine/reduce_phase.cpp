#include <fmt/format.h>

#include <algorithm>
#include <boost/serialization/utility.hpp>

#include "mrmpi/base/archive.hpp"
#include "mrmpi/checkpoint/saved_parts.hpp"
#include "mrmpi/engine/stage.hpp"
#include "mrmpi/exchange/slices.hpp"
#include "mrmpi/reduce/reducer.hpp"
#include "mrmpi/runs/merging.hpp"

namespace mrmpi {

namespace {

/// Collective. All ranks' tallies, as Output takes them.
std::vector<Tally> running_tallies(const World& world, const std::vector<Tally>& mine) {
  std::vector<Tally> all;
  for (const std::string& bytes : world.all_gather(pack(mine))) {
    for (Tally tally : unpack<std::vector<Tally>>(bytes)) {
      if (!all.empty() && all.back().split.file == tally.split.file)
        tally.count += all.back().count;
      all.push_back(tally);
    }
  }
  return all;
}

/// A merge holds copies of its largest record beside its cursors'. The store makes room for them.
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

/// Collective.
void merge_own_runs_if_many(Stage& stage) {
  const std::uint64_t all_runs = stage.world.sum(stage.runs.all().size());
  if (stage.world.size() == 1 || all_runs <= stage.budget.most_runs) return;
  stage.world.together([&] {
    if (stage.runs.all().size() < 2) return;
    std::vector<Segment> segments;
    for (const Run& run : stage.runs.take()) segments.push_back(run.whole());
    const Merging merging = make_merging(stage, segments);
    stage.runs.add(merging.merge(std::move(segments), {}));
  });
}

/// Collective.
Slice exchange_runs(Stage& stage, const std::vector<bool>& finished) {
  stage.recorder.begin_phase("exchange");
  merge_own_runs_if_many(stage);
  const SliceRules rules = {
      stage.parts.partitions,
      stage.parts.can_be_shared() ? stage.settings.slicing : Slicing::whole_parts, finished,
      stage.budget.least_slicing_gain};
  const std::vector<Place> bounds = plan_slices(stage.world, stage.runs.all(), rules);
  Slice slice =
      shuffle(stage.world, stage.runs.take(), bounds, stage.store, stage.budget.round_bytes,
              [&](std::uint64_t bytes) { stage.recorder.set_total(bytes); });
  stage.recorder.counters["reduce_shuffle_bytes"] += slice.received_bytes;
  return slice;
}

/// Collective. Adds the slices that this rank writes to `written`.
void reduce_and_write(Stage& stage, Slice slice, std::span<const Tally> tallies,
                      const std::vector<bool>& finished, std::vector<WrittenSlice>& written) {
  World& world = stage.world;
  Recorder& recorder = stage.recorder;
  const auto poll = [&] { world.poll(); };
  const auto on_written = [&](const WrittenSlice& done) {
    if (done.partition != stage.parts.partitions.side()) {
      recorder.counters["bytes_written"] += done.extents[0].size;
    }
    add_counters(recorder.job_counters, done.counters);
    written.push_back(done);
    if (stage.checkpoint) {
      save_slice(*stage.checkpoint, stage.parts.folder, done, poll);
      recorder.saved_work = recorder.saved_work || done.slices == 1;
    }
  };

  std::uint64_t bytes = 0;
  for (const Segment& segment : slice.segments) bytes += segment.end - segment.begin;
  recorder.begin_phase("reduce", world.sum(bytes));
  SharedSlices shared;
  world.together([&] {
    const Merging merging = make_merging(stage, slice.segments);
    const std::unique_ptr<Groups> groups = merging.open(std::move(slice.segments), slice.begin);
    Reducer reducer = {stage.job,   stage.settings.map_only,
                       stage.files, tallies,
                       stage.parts, finished,
                       stage.store, poll,
                       on_written};
    shared = reducer.reduce(slice, *groups);
    recorder.counters["reduce_input_groups"] += reducer.keys;
    recorder.counters["reduce_input_records"] += reducer.values;
    recorder.counters["reduce_output_records"] += reducer.lines;
    recorder.heavy_keys = reducer.heavy_keys;
    recorder.end_phase();
  });

  recorder.begin_phase("write", world.sum(shared.tail ? shared.tail_text->size() : 0));
  write_tails(world, stage.parts.folder, shared);
  world.together([&] {
    if (shared.tail) on_written(*shared.tail);
    if (shared.head) on_written(*shared.head);
  });
}

/// Collective.
Manifest describe(const Stage& stage, const std::vector<WrittenSlice>& written,
                  const Counters& map_counters) {
  using Share = std::pair<std::vector<WrittenSlice>, Counters>;
  Manifest manifest;
  for (const std::string& bytes : stage.world.gather(pack(Share(written, map_counters)))) {
    const auto [slices, counters] = unpack<Share>(bytes);
    add_counters(manifest.counters, counters);
    for (const WrittenSlice& slice : slices) {
      add_counters(manifest.counters, slice.counters);
      for (const Extent& extent : slice.extents) manifest.files[extent.name] += extent.size;
    }
  }
  for (std::uint32_t part = 0; stage.world.is_root() && part < stage.parts.partitions.parts();
       ++part) {
    manifest.parts.push_back(stage.parts.names(part)[0]);
  }
  return manifest;
}

}  // namespace

Manifest reduce_phase(Stage& stage, const MapFacts& facts) {
  const Partitions partitions = stage.parts.partitions;
  SavedParts saved = {std::vector<bool>(partitions.end()), {}};
  if (stage.checkpoint && stage.checkpoint->resumed) {
    saved = check_saved_parts(stage.world, *stage.checkpoint, stage.parts.folder, partitions.end());
  }
  if (saved.damaged > 0) {
    stage.recorder.warn(
        fmt::format("{} of the checkpoint's finished parts were damaged, and are written again",
                    saved.damaged));
  }
  if (stage.settings.side_table.empty()) saved.finished[partitions.side()] = true;

  if (std::ranges::count(saved.finished, false) > 0) {
    const std::vector<Tally> tallies = running_tallies(stage.world, facts.tallies);
    reduce_and_write(stage, exchange_runs(stage, saved.finished), tallies, saved.finished,
                     saved.slices);
  }
  stage.recorder.counters["spilled_records"] += stage.runs.spilled_values();
  stage.recorder.counters["spilled_bytes"] += stage.store.spilled_bytes();
  return describe(stage, saved.slices, facts.counters);
}

}  // namespace mrmpi
