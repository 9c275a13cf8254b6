#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mrmpi/exchange/slicing.hpp"
#include "mrmpi/runs/format.hpp"
#include "mrmpi/runs/run.hpp"

namespace mrmpi {

class World;

struct SliceRules {
  Partitions partitions;
  Slicing slicing;
  /// By partition: those that a checkpoint has, and that are no work.
  const std::vector<bool>& finished;
  /// Parts stay whole unless that leaves a rank at least this much weight above the mean.
  std::uint64_t least_gain;
};

/// Collective. Shares out the reduce work evenly, by the marks of all ranks' runs. Rank r gets the
/// records from place r up to place r + 1 of the result.
std::vector<Place> plan_slices(World& world, std::span<const Run> runs, const SliceRules& rules);

/// The place before all of a partition's records.
inline Place start_of(Partitions partitions, std::uint32_t partition) {
  return {.key = partitions.prefix(partition), .subkey = {}};
}

}  // namespace mrmpi
