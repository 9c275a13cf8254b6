#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "runs/groups.hpp"
#include "runs/run.hpp"

namespace mrmpi {

/// Merges any number of segments in bounded memory, in several passes if need be.
struct Merging {
  const PairFormat& format;
  Partitions partitions;
  /// join() adds to this list, and its store holds the runs of early passes.
  RunList& runs;
  /// The memory for a merge. If large records need more, the difference is taken from the store.
  std::uint64_t memory_bytes;
  /// Called often, and may throw. It gets the bytes merged since its last call in the last pass of
  /// open(), and 0 elsewhere.
  std::function<void(std::uint64_t)> poll;

  /// Returns the merged records of `segments`, which must be in input order. For `start`, see
  /// Cursor.
  [[nodiscard]] std::unique_ptr<Groups> open(std::vector<Segment> segments,
                                             const Place& start = {}) const;
  /// Merges as open() does, but into a new run. It leaves out the partitions that are true in
  /// `dropped`.
  [[nodiscard]] Run merge(std::vector<Segment> segments, const Place& start = {},
                          const std::vector<bool>& dropped = {}) const;
  /// Merges whole runs that have no gap between their splits, and adds the result to `runs`.
  void join(std::span<const Run> neighbours, const std::vector<bool>& dropped = {}) const;
};

std::vector<Segment> whole_segments(std::span<const Run> runs);

}  // namespace mrmpi
