#pragma once

#include <functional>
#include <vector>

#include "core/budget.hpp"
#include "core/checkpoint.hpp"
#include "core/map_facts.hpp"
#include "core/recorder.hpp"
#include "core/sink.hpp"
#include "core/source.hpp"
#include "mrmpi/any_job.hpp"

namespace mrmpi {

/// One job, with all that it takes to run it.
struct Step {
  AnyJob& job;
  const Settings& settings;
  Source& source;
  Sink& sink;
  Partitions partitions;
  Budget budget;
  /// Null without --checkpoint.
  Checkpoint* checkpoint = nullptr;
};

/// What one rank has of a finished step, work from a checkpoint included.
struct StepResult {
  std::vector<WrittenSlice> slices;
  /// The job's own counters, from map and reduce.
  Counters counters;
};

/// Collective. Maps the source, exchanges the runs, which it keeps in `store`, and reduces them
/// into the sink. All ranks call `on_mapped` after the map phase, each with the facts of its own
/// splits.
StepResult run_step(World& world, Recorder& recorder, Step step, PageStore& store,
                    const std::function<void(const MapFacts&)>& on_mapped);

}  // namespace mrmpi
