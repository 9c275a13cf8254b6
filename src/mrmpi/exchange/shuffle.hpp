#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "mrmpi/runs/run.hpp"

namespace mrmpi {

class World;

/// A rank's reduce work: all ranks' records from `begin` up to `end`.
struct Slice {
  Place begin;
  Place end;
  /// Whether an earlier rank has records of the key that `begin` names.
  bool begins_inside_key = false;
  /// In input order.
  std::vector<Segment> segments;
  /// Of the segments, those that came from other ranks.
  std::uint64_t received_bytes = 0;
};

/// Collective. Sends each rank its records, as `bounds` from plan_slices says, and lets go of
/// `runs`. No rank sends or receives more than `round_bytes` in one MPI_Alltoallv. `on_start` is
/// told how many bytes all ranks will receive.
Slice shuffle(World& world, std::vector<Run> runs, std::span<const Place> bounds, PageStore& store,
              std::uint64_t round_bytes, const std::function<void(std::uint64_t)>& on_start);

}  // namespace mrmpi
