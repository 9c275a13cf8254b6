#include "mrmpi/base/archive.hpp"
#include "mrmpi/engine/stage.hpp"
#include "mrmpi/reduce/reducer.hpp"

namespace mrmpi {

namespace {

/// Collective. All ranks' tallies, as Output takes them.
std::vector<Tally> running_tallies(const World& world, const std::vector<Tally>& mine) {
  std::vector<Tally> all;
  for (const std::string& bytes : world.all_gather(pack(mine))) {
    for (Tally tally : unpack<std::vector<Tally>>(bytes)) {
      const bool same_file = !all.empty() && all.back().split.file == tally.split.file;
      tally.count += same_file ? all.back().count : 0;
      all.push_back(tally);
    }
  }
  return all;
}

}  // namespace

std::vector<WrittenSlice> reduce_phase(Stage& stage, std::vector<Slice> slices,
                                       const MapFacts& facts) {
  World& world = stage.world;
  Recorder& recorder = stage.recorder;
  std::vector<WrittenSlice> written;
  const auto poll = [&] { world.poll(); };
  const auto on_written = [&](const WrittenSlice& done) {
    if (done.partition != stage.parts.partitions.side()) {
      recorder.counters["bytes_written"] += done.extents[0].size;
    }
    add_counters(recorder.job_counters, done.counters);
    written.push_back(done);
    if (stage.checkpoint) {
      save_slice(*stage.checkpoint, stage.parts.folder, done, poll);
      recorder.saved_work = true;
    }
  };

  const std::vector<Tally> tallies = running_tallies(world, facts.tallies);
  std::uint64_t bytes = 0;
  for (const Slice& slice : slices) {
    for (const Segment& segment : slice.segments) bytes += segment.end - segment.begin;
  }
  recorder.begin_phase("reduce", world.sum(bytes));
  std::vector<SharedSlice> shared;
  world.together([&] {
    Reducer reducer = {.job = stage.job,
                       .map_only = stage.settings.map_only,
                       .files = stage.files,
                       .tallies = tallies,
                       .parts = stage.parts,
                       .finished = stage.saved_parts.finished,
                       .store = stage.store,
                       .poll = poll,
                       .on_written = on_written};
    for (Slice& slice : slices) {
      const Merging merging = make_merging(stage, slice.segments);
      reducer.reduce(slice, *merging.open(std::move(slice.segments), slice.begin));
    }
    shared = std::move(reducer.shared);
    recorder.counters["reduce_input_groups"] += reducer.keys;
    recorder.counters["reduce_input_records"] += reducer.values;
    recorder.counters["reduce_output_records"] += reducer.lines;
    recorder.heavy_keys = reducer.heavy_keys;
    recorder.end_phase();
  });

  bytes = 0;
  for (const SharedSlice& slice : shared) bytes += slice.tail ? slice.tail->size() : 0;
  recorder.begin_phase("write", world.sum(bytes));
  write_tails(world, stage.parts, shared);
  // Shared parts are finished only now, and vouching for them takes a moment.
  world.on_stop(StopPolicy::ignore);
  world.together([&] {
    for (const SharedSlice& slice : shared) on_written(slice.written);
  });
  world.on_stop(StopPolicy::interrupt);
  return written;
}

}  // namespace mrmpi
