#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "mrmpi/runs/groups.hpp"
#include "mrmpi/runs/run.hpp"

namespace mrmpi {

std::uint64_t largest_record(std::span<const Segment> segments);

/// Merges any number of segments in bounded memory, in several passes if need be.
struct Merging {
  const RecordFormat& format;
  Partitions partitions;
  /// Lends its store to the runs of early passes, and is left as it was.
  RunList& runs;
  /// For the cursors. Two segments are always taken, whatever they need.
  std::uint64_t memory_bytes;
  /// See Groups. It is given progress in the last pass of open() only.
  std::function<void(std::uint64_t)> poll;

  /// How many segments with records up to this size one pass takes.
  [[nodiscard]] std::size_t fan_in(std::uint64_t largest_record) const;
  /// The records of `segments`, which are in input order. For `start`, see Cursor.
  [[nodiscard]] std::unique_ptr<Groups> open(std::vector<Segment> segments,
                                             const Place& start) const;
  /// The same as one run, without the partitions that are true in `dropped`.
  [[nodiscard]] Run merge(std::vector<Segment> segments, const Place& start,
                          const std::vector<bool>& dropped = {}) const;
};

}  // namespace mrmpi
