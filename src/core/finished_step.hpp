#pragma once

#include <optional>

#include "core/checkpoint.hpp"

// Once another step follows, a step's checkpoint gets the file `finished`. A run that continues
// reads that file and skips the step. So the step's map files can be removed at once, and its rows
// when no later step needs them.

namespace mrmpi {

/// What later steps may depend on, beside the rows.
struct FinishedStep {
  Counters counters;
  std::uint64_t size = 0;
  bool is_sorted = false;

  auto packed() { return std::tie(counters, size, is_sorted); }
};

/// Thrown on all ranks when saved work that later steps depend on is damaged, or gone.
struct LostWork {};

/// Collective. Writes the record, and removes the map files.
void save_finished(World& world, const Checkpoint& checkpoint, const FinishedStep& step);
/// Collective. Nothing if the checkpoint has no such record.
std::optional<FinishedStep> read_finished(World& world, const Checkpoint& checkpoint);
/// Removes the rows of a finished step, and what vouches for them.
void drop_rows(const Checkpoint& checkpoint);

}  // namespace mrmpi
