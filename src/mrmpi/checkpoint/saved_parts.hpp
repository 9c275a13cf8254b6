#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "mrmpi/checkpoint/checkpoint.hpp"
#include "mrmpi/reduce/written_slice.hpp"

// Finished parts stay where they were written. The checkpoint holds each slice's hashes.

namespace mrmpi {

/// `result` is the folder that holds the slice's files. `poll` is called often.
void save_slice(const Checkpoint& checkpoint, const std::filesystem::path& result,
                const WrittenSlice& slice, const std::function<void()>& poll);

struct SavedParts {
  /// By partition: whether all its slices are there and sound.
  std::vector<bool> finished;
  /// The slices of those that this rank checked.
  std::vector<WrittenSlice> slices;
  /// How many slices failed their check, over all ranks.
  std::uint64_t damaged = 0;
};

/// Collective. The ranks share the checking. Slices of unfinished partitions are forgotten.
SavedParts check_saved_parts(World& world, const Checkpoint& checkpoint,
                             const std::filesystem::path& result, std::uint32_t partitions);

}  // namespace mrmpi
