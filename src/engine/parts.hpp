#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sources/file_source.hpp"

// How many parts a command makes, and whether its splits and parts give all ranks some work.

namespace mrmpi {

/// What rank 0 holds for each part at the end of a step, and any rank until then.
inline constexpr std::uint64_t kPartBytes = 1280;

inline bool has_part_per_split(const Settings& settings) {
  return settings.hadoop && settings.map_only;
}

/// Throws if a step can't have so many.
void check_parts(std::uint64_t parts, std::uint64_t memory_bytes);

/// `settings` are the first step's, and `reducers` is the option. Throws if there would be too
/// many.
std::uint32_t wanted_parts(const FileSource& files, const Settings& settings,
                           std::optional<std::uint32_t> reducers, std::size_t ranks,
                           std::uint64_t memory_bytes);

/// What to change, if half the ranks or more will be idle in the first step.
std::vector<std::string> idle_rank_hints(const FileSource& files, const Settings& settings,
                                         std::uint32_t parts, std::size_t ranks);

}  // namespace mrmpi
