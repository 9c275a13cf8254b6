#pragma once

#include "core/recorder.hpp"
#include "core/step.hpp"
#include "engine/identity.hpp"
#include "engine/keeping.hpp"
#include "engine/workspace.hpp"

namespace mrmpi {

/// Runs a command's steps one by one, from claiming OUTPUT to the commit. A chain or a pipeline
/// says which steps they are. All its functions that aren't const are collective.
class Runner {
 public:
  /// `own` are the command's own options, with their values.
  Runner(World& world, const Config& config, Options own);

  /// Calls `steps`, and calls it once more if a checkpoint turns out to be of no use. Rank 0 gets
  /// the report. On failure, all ranks throw the same Error, which `names_steps` if it is set.
  Report run(bool names_steps, const std::function<void()>& steps);

  /// Throws if the job can't be run so. One that `writes` has OUTPUT's format.
  [[nodiscard]] Settings configure(AnyJob& job, bool reads_files, bool writes) const;
  /// Lists a job's input, and fits its settings to that. They must outlive the source.
  std::unique_ptr<Source> open_files(AnyJob& job, Settings& settings, Arguments paths);
  std::shared_ptr<StepOutcome> run_step(StepPlan plan);

  [[nodiscard]] std::uint64_t memory_bytes() const { return report_.memory_bytes; }
  Keeping& keeping() { return keeping_.value(); }
  Recorder& recorder() { return recorder_; }

  /// What the driver holds of --memory.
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

  /// Its steps are those that have finished.
  Manifest manifest_;
  Outputs outputs_;
  Arguments paths_read_;
  /// Of a step that doesn't say.
  std::uint32_t usual_parts_ = 0;
  /// Of the step that is running, if one is.
  std::string step_name_;
  /// Of the latest step.
  std::optional<Checkpoint> checkpoint_;
  /// Set if that has finished in this run, and its checkpoint doesn't say so yet.
  std::optional<FinishedStep> unsaved_;
};

}  // namespace mrmpi
