#pragma once

#include <cstdint>

#include "mrmpi/api/settings.hpp"
#include "mrmpi/cluster/launch.hpp"
#include "mrmpi/input/block_reader.hpp"
#include "mrmpi/map/map_buffer.hpp"

namespace mrmpi {

/// How one rank spends --memory, and the sizes that follow from it. The map buffer and the reader
/// are gone before the exchange, and its buffers before the merge, so each has the same share.
struct Budget {
  MapLimits map;
  RecordRules records;
  /// For runs and unplaced text. What doesn't fit spills.
  std::uint64_t store_bytes = 0;
  /// What a rank sends, and what it receives, in one round.
  std::uint64_t round_bytes = 0;
  /// For merging. Very large records take more, from the store.
  std::uint64_t merge_bytes = 0;

  /// With more runs than this in all, each rank merges its own before the exchange. That keeps what
  /// a rank must track in proportion to the ranks and not to the data.
  std::uint64_t most_runs = 512;
  /// See SliceRules.
  std::uint64_t least_slicing_gain = 2 * kMiB;
  /// A rank maps at least this much between checkpoints, unless a minute passes.
  std::uint64_t least_checkpoint_bytes = kMiB;
};

/// `share_bytes` is about how much input a rank maps.
Budget plan_budget(const Settings& settings, std::uint64_t input_memory_bytes,
                   std::uint64_t share_bytes, std::size_t ranks);

}  // namespace mrmpi
