#pragma once

#include <span>
#include <vector>

#include "runs/run.hpp"

namespace mrmpi {

class World;

/// Collective. Sends the bytes of segments[i] to rank i. Those from rank i, which must be
/// incoming_bytes[i], go into `inbox` in the order of the ranks. No rank sends or receives more
/// than `round_bytes` in one MPI_Alltoallv.
void transfer(World& world, std::vector<std::vector<Segment>> segments,
              std::span<const std::uint64_t> incoming_bytes, Blob& inbox,
              std::uint64_t round_bytes);

}  // namespace mrmpi
