#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mrmpi/setup.hpp"
#include "runs/format.hpp"
#include "runs/run.hpp"

namespace mrmpi {

class World;

struct SliceRules {
  Partitions partitions;
  Slicing slicing;
  /// Parts stay whole unless that leaves a rank at least this much weight above the mean.
  std::uint64_t least_gain;
  /// If set, work is measured in distinct keys and not in records. That suits a job with a
  /// combiner, which writes about one line for each key, however many runs have it.
  bool weighs_keys = false;
  /// See Settings::sliced_subkey_bytes.
  std::size_t subkey_bytes = SIZE_MAX;
};

/// Slice i is the records from bounds[i] up to bounds[i + 1], and rank owners[i] reduces it.
struct SlicePlan {
  std::vector<Place> bounds;
  std::vector<std::uint64_t> owners;

  /// The first slice that has some of the partition, and how many do.
  [[nodiscard]] std::pair<std::size_t, std::size_t> slices_of(Partitions partitions,
                                                              std::uint32_t partition) const;
};

/// Collective. Shares out the reduce work in proportion to the ranks' `speeds`. See balance.hpp.
SlicePlan plan_slices(World& world, std::span<const Run> runs, const SliceRules& rules,
                      std::span<const double> speeds);

/// The place before all of a partition's records.
inline Place start_of(Partitions partitions, std::uint32_t partition) {
  return {.key = partitions.start(partition), .subkey = {}};
}

}  // namespace mrmpi
