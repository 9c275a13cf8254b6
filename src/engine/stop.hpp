#pragma once

#include <filesystem>

#include "mrmpi/detail/error.hpp"

namespace mrmpi {

class World;

/// What a run has done with its checkpoints.
struct CheckpointUse {
  bool resumed = false;
  bool started_over = false;
  /// Whether this rank has saved any work.
  bool saved_work = false;
};

/// Collective. Returns the Error with which a run with --checkpoint ends after SIGUSR1. The status
/// is `stopped` only if running again gets further, so that requeuing can't loop. Rank 0 keeps
/// marks for this in `work`.
Error judge_stop(const World& world, const std::filesystem::path& work, CheckpointUse use);

}  // namespace mrmpi
