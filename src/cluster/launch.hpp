#pragma once

#include <cstdint>

#include "mrmpi/detail/units.hpp"

namespace mrmpi {

class World;

inline constexpr std::uint64_t kLeastMemory = 32 * kMiB;

/// Call before MPI starts. Throws UsageError for a launch in which MPI can't join the tasks.
/// All tasks throw, but only the first one's error has a message.
void check_launcher();

/// Throws as check_launcher() does if several tasks were launched and each became a world of one.
void check_world(const World& world);

/// Collective. The default for --memory, the same on all ranks: a share of what Slurm, the cgroup,
/// the process limits or the node allow.
std::uint64_t default_memory(World& world);

/// Sets TCP_NODELAY on this rank's loopback connections. Call it once MPI has started. MPI_Finalize
/// sends two short messages in a row to the launcher's PMIx server, and Nagle's algorithm would
/// hold the second back for 40 ms.
void hasten_launcher_messages();

}  // namespace mrmpi
