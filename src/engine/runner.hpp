#pragma once

#include "core/recorder.hpp"
#include "core/step.hpp"
#include "engine/identity.hpp"
#include "engine/keeping.hpp"
#include "engine/workspace.hpp"

namespace mrmpi {

/// Runs a command's steps one by one, from claiming OUTPUT to the commit. A chain or a pipeline
/// says which steps they are. The constructor, run(), open_files() and run_step() are collective.
class Runner {
 public:
  /// `own` are the command's own options, with their values.
  Runner(World& world, const Config& config, Options own);

  /// Calls `steps`, and calls it once more if a checkpoint turns out to be of no use. Rank 0 gets
  /// the report. On failure, all ranks throw the same Error. With `names_steps`, its message starts
  /// with the step that failed.
  Report run(bool names_steps, const std::function<void()>& steps);

  /// Returns the job's settings, or throws if they conflict. `writes` says that its rows go to
  /// OUTPUT, so that --format and --reducers 0 apply.
  [[nodiscard]] Settings configure(AnyJob& job, bool reads_files, bool writes) const;
  /// Lists a job's input, lets the job fit `settings` to it, and returns its source. `settings`
  /// must outlive the source.
  std::unique_ptr<Source> open_files(AnyJob& job, Settings& settings, Arguments paths);
  std::shared_ptr<StepOutcome> run_step(StepPlan plan);

  [[nodiscard]] std::uint64_t memory_bytes() const { return report_.memory_bytes; }
  Keeping& keeping() { return keeping_.value(); }
  Recorder& recorder() { return recorder_; }

  /// How much of --memory the pipeline's SmallTables hold. Steps get that much less.
  std::uint64_t driver_bytes = 0;

 private:
  /// One run of a StepPlan.
  struct Running;

  void run_steps(const std::function<void()>& steps);
  void finish_last_step();
  void open_checkpoint(const Running& step);
  void execute(Running& step);
  [[nodiscard]] std::unique_ptr<Sink> make_sink(const Running& step, PageStore& store) const;
  void describe(const Running& step, Sink& sink, std::vector<WrittenSlice> slices);

  World& world_;
  const Config& config_;
  Options own_;
  Recorder recorder_;
  Report report_;
  Contents contents_;
  std::optional<Workspace> workspace_;
  std::optional<Keeping> keeping_;
  CheckpointUse use_;

  /// Describes the whole command. Its `steps` are those that have finished.
  Manifest manifest_;
  Outputs outputs_;
  Arguments paths_read_;
  /// The number of parts for a step that doesn't set Settings::parts.
  std::uint32_t usual_parts_ = 0;
  /// The name of the step that is running, or empty.
  std::string step_name_;
  /// The checkpoint of the latest step.
  std::optional<Checkpoint> checkpoint_;
  /// Set if the latest step has finished in this run, and its checkpoint doesn't say so yet.
  std::optional<FinishedStep> unsaved_;
};

}  // namespace mrmpi
