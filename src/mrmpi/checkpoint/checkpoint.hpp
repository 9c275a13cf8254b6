#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mrmpi/map/map_facts.hpp"
#include "mrmpi/runs/run.hpp"

namespace mrmpi {

class World;

/// All that a job's result depends on: hashes, under the words that tell a user what has changed.
using Identity = std::map<std::string, std::uint64_t>;

/// A hash of the running program and of this library.
std::uint64_t hash_program();

/// A folder of finished work. Each file in it appears whole or not at all, and has checksums that
/// are seeded with the job's identity:
///
///     identity          the Identity and the number of parts
///     map-F-O-F-O       the runs and facts of a stretch of the input; see saved_map.hpp
///     slice-P-S         vouches for slice S of partition P's files; see saved_parts.hpp
struct Checkpoint {
  std::filesystem::path folder;
  std::uint64_t seed = 0;
  std::uint32_t parts = 0;
  /// Whether an earlier run's work was found fit for use.
  bool resumed = false;
  /// Whether it was found unfit.
  bool started_over = false;
  /// The names of the files that it left.
  std::vector<std::string> names;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& seed& parts& resumed& started_over& names;
  }
};

/// Continues the checkpoint in `folder`, with its number of parts unless `parts_are_fixed`. If it
/// is damaged or is another job's, this says why and starts a new one.
Checkpoint open_checkpoint(const std::filesystem::path& folder, const Identity& identity,
                           std::uint32_t parts, bool parts_are_fixed);

}  // namespace mrmpi
