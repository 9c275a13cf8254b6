#pragma once

#include <filesystem>
#include <optional>

#include "mrmpi/api/any_job.hpp"
#include "mrmpi/checkpoint/saved_parts.hpp"
#include "mrmpi/cluster/world.hpp"
#include "mrmpi/engine/config.hpp"
#include "mrmpi/engine/recorder.hpp"
#include "mrmpi/exchange/shuffle.hpp"
#include "mrmpi/output/manifest.hpp"
#include "mrmpi/output/part_files.hpp"
#include "mrmpi/runs/merging.hpp"

namespace mrmpi {

/// One job of a chain, ready to run: what its phases share.
struct Stage {
  World& world;
  const Config& config;
  Recorder& recorder;
  AnyJob& job;
  const Settings& settings;
  const FileTable& files;
  PartFiles parts;
  const std::optional<Checkpoint>& checkpoint;
  Budget budget;
  PageStore& store;
  RunList runs;
  SavedParts saved_parts{};
};

// All that follows is collective, except make_merging.

/// Runs the phases below. On rank 0, returns a manifest of the parts.
Manifest run_stage(Stage& stage);

/// Fills `stage.runs` from this rank's share of the input, and from the checkpoint if `needs_runs`.
/// Returns the facts of that share.
MapFacts map_phase(Stage& stage, bool needs_runs);

/// Warns of skipped lines and stray bytes, and throws if too much was skipped.
void judge_input(Stage& stage, const MapFacts& facts);

/// Empties `stage.runs`, and returns this rank's reduce work.
std::vector<Slice> exchange_phase(Stage& stage);

/// Returns what this rank wrote.
std::vector<WrittenSlice> reduce_phase(Stage& stage, std::vector<Slice> slices,
                                       const MapFacts& facts);

/// A merge holds copies of its largest record beside its cursors'. The store makes room for them.
Merging make_merging(Stage& stage, std::span<const Segment> segments);

}  // namespace mrmpi
