#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "report/heavy_keys.hpp"
#include "report/progress.hpp"
#include "report/report.hpp"

namespace mrmpi {

class World;

/// Keeps a rank's account of a run: its phases and counts. On rank 0 it also shows the progress.
class Recorder {
 public:
  Recorder(World& world, bool quiet);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// Starts the account of a step. `next` gives its name and flags, and has no counts yet.
  void begin_step(StepReport next);
  void forget_steps() { steps_.clear(); }
  /// This rank's counts for the present step.
  StepReport& step() { return steps_.back(); }

  /// All ranks call it outside World::together. `total_bytes` is what their calls of World::poll
  /// will sum to.
  void begin_phase(std::string_view name, std::uint64_t total_bytes = 0);
  /// For a phase that learns its total late.
  void set_total(std::uint64_t total_bytes);
  /// This rank has done its own work of the phase.
  void end_phase();
  /// Prints a warning on rank 0, even with --quiet. Other ranks' calls print nothing.
  void warn(std::string_view message);
  /// Collective. Sums step()'s counts on rank 0, and prints what the job gave to Context::warn.
  /// `counters` are this rank's share of the job's counters, work from a checkpoint included.
  /// Returns their sums over all ranks.
  Counters end_step(const Counters& counters);

  /// Collective. Adds all ranks' accounts to rank 0's `report`.
  void gather(Report& report);

  HeavyKeys heavy_keys;

 private:
  [[nodiscard]] double seconds() const;

  World& world_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<Progress> progress_;
  std::vector<StepReport> steps_;
  RankReport rank_;
  PhaseTime phase_;

  bool in_phase_ = false;
};

}  // namespace mrmpi
