#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>

namespace mrmpi {

inline constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

/// The limits on memory that one process sees, in bytes.
struct MemoryLimits {
  /// For all the node's ranks together: the least of Slurm's, the cgroups' and what is free.
  std::uint64_t node = kNoLimit;
  /// What RLIMIT_AS and RLIMIT_DATA leave this process.
  std::uint64_t address_space = kNoLimit;
};

/// `root` is the folder that holds proc and sys.
MemoryLimits read_memory_limits(const std::filesystem::path& root = "/");

/// A rank's --memory under these limits.
std::uint64_t memory_share(const MemoryLimits& limits, std::uint64_t ranks_on_node);

}  // namespace mrmpi
