#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/map_facts.hpp"
#include "runs/run.hpp"

namespace mrmpi {

class World;

/// All that a job's result depends on: hashes, under the words that tell a user what has changed.
using Identity = std::map<std::string, std::uint64_t>;

/// A folder of finished work. Each file in it appears whole or not at all, and has checksums that
/// are seeded with the job's identity:
///
///     identity          the Identity
///     finished          see finished_step.hpp
///     R/map-N           the runs and facts of the splits from N on; see saved_map.hpp
///     R/slice-P-S       vouches for slice S of partition P's files; see saved_parts.hpp
///
/// R is the rank that wrote the file. So no folder gets very large, and no rank lists them all.
struct Checkpoint {
  std::filesystem::path folder;
  /// Where the files that it vouches for are.
  std::filesystem::path results;
  std::uint64_t seed = 0;

  /// Whether an earlier run's work was found fit for use.
  bool resumed = false;
  /// Whether an earlier run's work was found unfit, and was discarded.
  bool started_over = false;
  /// The folders R that earlier runs left have numbers below this.
  std::uint64_t earlier_ranks = 0;

  std::size_t rank = 0;
  /// This rank's share of the files that earlier runs left.
  std::vector<std::filesystem::path> files;
  /// Whether this rank has saved any work in this run.
  bool has_grown = false;

  /// Collective. Sets `rank` and `files`.
  void share_files(World& world);
  /// The path for a file that this rank adds.
  [[nodiscard]] std::filesystem::path new_file(const std::string& name) const;

  auto packed() { return std::tie(seed, resumed, started_over, earlier_ranks); }
};

/// "WHAT changed", for the first entry in which the two differ. Empty if there is none.
std::string difference(const Identity& saved, const Identity& now);

/// Continues the checkpoint in `folder`. If it is damaged or has another identity, this says why
/// and starts a new one. It calls `on_new` before it starts one.
Checkpoint open_checkpoint(const std::filesystem::path& folder, const Identity& identity,
                           const std::function<void()>& on_new);

/// Whether the checkpoint in `folder`, if there is one, has any finished work.
bool holds_work(const std::filesystem::path& folder);

}  // namespace mrmpi
