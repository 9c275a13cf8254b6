#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "core/checkpoint.hpp"
#include "core/sink.hpp"

// Finished parts stay where they were written. The checkpoint holds each slice's hashes.

namespace mrmpi {

/// Records in the checkpoint that a slice is complete, with a hash of its bytes. `poll` is called
/// often.
void save_slice(Checkpoint& checkpoint, const WrittenSlice& slice,
                const std::function<void()>& poll);

struct SavedParts {
  /// By partition: whether all its slices are there and sound.
  std::vector<bool> finished;
  /// The slices that this rank has checked, of the finished partitions only.
  std::vector<WrittenSlice> slices;
  /// How many slices failed their check, over all ranks.
  std::uint64_t damaged = 0;
};

/// Collective. The ranks share the checking. Slices of unfinished partitions are forgotten.
SavedParts restore_parts(World& world, const Checkpoint& checkpoint, std::uint32_t partitions);

}  // namespace mrmpi
