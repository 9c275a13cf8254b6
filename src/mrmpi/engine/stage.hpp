#pragma once

#include <filesystem>
#include <optional>

#include "mrmpi/api/any_job.hpp"
#include "mrmpi/checkpoint/checkpoint.hpp"
#include "mrmpi/cluster/world.hpp"
#include "mrmpi/engine/config.hpp"
#include "mrmpi/engine/recorder.hpp"
#include "mrmpi/output/manifest.hpp"
#include "mrmpi/output/part_files.hpp"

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
  std::optional<Checkpoint> checkpoint;
  Budget budget;
  PageStore& store;
  RunList runs;
};

/// Collective. Fills `stage.runs` from this rank's share of the input, and from the checkpoint.
/// Returns the facts of that share.
MapFacts map_phase(Stage& stage);

/// Collective. Warns of skipped lines and stray bytes, and throws if too much was skipped.
void judge_input(Stage& stage, const MapFacts& facts);

/// Collective. Exchanges the runs, reduces them and writes the parts. On rank 0, returns a manifest
/// with their names and sizes, and the job's counters.
Manifest reduce_phase(Stage& stage, const MapFacts& facts);

}  // namespace mrmpi
