#pragma once

#include <cstdint>

#include "buffer/map_buffer.hpp"
#include "core/source.hpp"
#include "mrmpi/setup.hpp"

namespace mrmpi {

/// How one rank spends --memory in a step, and the limits that follow from that. The map buffer and
/// the reader are gone before the exchange, and its buffers before the merge, so those three phases
/// each use the same share.
struct Budget {
  MapLimits map;
  ReadLimits reading;
  /// For merges in the map phase.
  std::uint64_t combine_bytes = 0;
  /// For runs, and text that waits for its place in a shared part. What doesn't fit spills.
  std::uint64_t store_bytes = 0;
  /// What a rank sends, and what it receives, in one round.
  std::uint64_t round_bytes = 0;
  /// Replaces `round_bytes` if a rank is slow, since every round waits for that rank.
  std::uint64_t large_round_bytes = 0;
  /// The most that a parcel of a stream's text takes. A rank holds up to three.
  std::uint64_t parcel_bytes = 0;
  std::uint64_t merge_bytes = 0;
  /// For copies of the values and subkeys that a job has views of. See PairFormat::keeps_views.
  std::uint64_t view_bytes = 0;
  /// With more runs than this in all, each rank merges its own before the exchange. That keeps what
  /// a rank must track in proportion to the ranks and not to the data.
  std::uint64_t most_runs = 512;
  /// See SliceRules::least_gain.
  std::uint64_t least_slicing_gain = 2 * kMiB;
  /// A rank maps at least this much between checkpoints, unless a minute passes.
  std::uint64_t least_checkpoint_bytes = kMiB;
};

/// `held_bytes` is what the source and the sink take, and `input` all of the source's bundles.
/// Throws if that leaves too little.
Budget plan_budget(const Settings& settings, std::uint64_t held_bytes,
                   std::span<const Bundle> input, std::size_t ranks);

}  // namespace mrmpi
