#include "cluster/memory_limits.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include "base/environment.hpp"
#include "base/process_identity.hpp"
#include "cluster/launch.hpp"
#include "cluster/world.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

/// What a rank needs beside its budget: code, and MPI's buffers.
constexpr std::uint64_t kRankOverhead = 64 * kMiB;

std::uint64_t minus_or_zero(std::uint64_t a, std::uint64_t b) { return a - std::min(a, b); }

/// The bytes in the line "FIELD 123 kB" of a file in /proc.
std::optional<std::uint64_t> proc_field(const fs::path& file, std::string_view field) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(field)) return std::stoull(line.substr(field.size())) * kKiB;
  }
  return std::nullopt;
}

std::uint64_t slurm_limit() {
  // Both are in MiB, and 0 stands for the whole node.
  std::uint64_t limit = environment_number("SLURM_MEM_PER_NODE").value_or(0);
  if (limit == 0) {
    limit = environment_number("SLURM_MEM_PER_CPU").value_or(0) *
            environment_number("SLURM_CPUS_ON_NODE").value_or(0);
  }
  return limit == 0 ? kNoLimit : limit * kMiB;
}

/// The least number in the files called `name` of a cgroup and its ancestors.
std::uint64_t least_up_to_root(const fs::path& mount, fs::path group, const char* name) {
  std::uint64_t least = kNoLimit;
  for (;; group = group.parent_path()) {
    if (std::uint64_t limit = 0; std::ifstream(mount / group / name) >> limit) {
      least = std::min(least, limit);
    }
    if (group.empty()) return least;
  }
}

std::uint64_t cgroup_limit(const fs::path& root) {
  const fs::path mount = root / "sys/fs/cgroup";
  std::uint64_t least = kNoLimit;
  std::ifstream lines(root / "proc/self/cgroup");
  std::string hierarchy;
  std::string controllers;
  std::string path;
  while (std::getline(lines, hierarchy, ':') && std::getline(lines, controllers, ':') &&
         std::getline(lines, path)) {
    const fs::path group = fs::path(path).relative_path();
    if (controllers.empty()) {
      least = std::min({least, least_up_to_root(mount, group, "memory.max"),
                        least_up_to_root(mount, group, "memory.high")});
    } else if (controllers.find("memory") != std::string::npos) {
      least =
          std::min(least, least_up_to_root(mount / controllers, group, "memory.limit_in_bytes"));
    }
  }
  return least;
}

std::uint64_t left_under(int resource, std::optional<std::uint64_t> used) {
  rlimit limit{};
  if (::getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kNoLimit;
  return minus_or_zero(limit.rlim_cur, used.value_or(0));
}

std::uint64_t ranks_on_this_node(const World& world) {
  const std::uint64_t host = std::hash<std::string>()(this_process().host);
  return static_cast<std::uint64_t>(std::ranges::count(world.all_gather(host), host));
}

}  // namespace

MemoryLimits read_memory_limits(const fs::path& root) {
  const fs::path status = root / "proc/self/status";
  const std::uint64_t free = proc_field(root / "proc/meminfo", "MemAvailable:").value_or(kNoLimit);
  return {.node = std::min({slurm_limit(), cgroup_limit(root), free}),
          .address_space = std::min(left_under(RLIMIT_AS, proc_field(status, "VmSize:")),
                                    left_under(RLIMIT_DATA, proc_field(status, "VmData:")))};
}

std::uint64_t memory_share(const MemoryLimits& limits, std::uint64_t ranks_on_node) {
  // A third of the node is left to the page cache, which cgroups count too. Address space gets a
  // wider margin, since it is also taken by pages that are reserved and never touched.
  const std::uint64_t share = std::min(
      minus_or_zero(limits.node / ranks_on_node, kRankOverhead) / 3 * 2, limits.address_space / 2);
  return std::max(share / kMiB * kMiB, kLeastMemory);
}

std::uint64_t default_memory(World& world) {
  const std::uint64_t share = memory_share(read_memory_limits(), ranks_on_this_node(world));
  return std::ranges::min(world.all_gather(share));
}

}  // namespace mrmpi
