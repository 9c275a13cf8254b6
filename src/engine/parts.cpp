#include "engine/parts.hpp"

#include <fmt/format.h>

#include "runs/format.hpp"

namespace mrmpi {

void check_parts(std::uint64_t parts, std::uint64_t memory_bytes) {
  if (parts > Partitions::kMostParts) throw Error("a step can have a million parts at most");
  if (const std::uint64_t needed = parts * kPartBytes; needed > memory_bytes / 2) {
    throw Error(fmt::format(
        "{} parts take too much memory to keep track of; give --memory {}, or make fewer", parts,
        format_memory_option(2 * needed)));
  }
}

std::uint32_t wanted_parts(const FileSource& files, const Settings& settings,
                           std::optional<std::uint32_t> reducers, std::size_t ranks,
                           std::uint64_t memory_bytes) {
  std::uint64_t wanted = reducers.value_or(0);
  if (wanted == 0) wanted = settings.hadoop ? 1 : ranks;
  if (has_part_per_split(settings)) wanted = std::max<std::uint64_t>(files.end(), 1);
  if (wanted > Partitions::kMostParts) {
    throw Error("each split would be a part, and there are over a million; make them larger");
  }
  check_parts(wanted, memory_bytes);
  return static_cast<std::uint32_t>(wanted);
}

std::vector<std::string> idle_rank_hints(const FileSource& files, const Settings& settings,
                                         std::uint32_t parts, std::size_t ranks) {
  std::vector<std::string> hints;
  if (settings.split_bytes != kAnySplits && files.can_be_cut()) {
    const std::vector<Bundle> bundles = files.bundles(64 * ranks);
    const std::size_t mapping = bundles.size();
    // A C++ job maps a small split too quickly for this to be worth a change.
    const auto is_large = [](const Bundle& bundle) { return bundle.weight > 16 * kMiB; };
    if (2 * mapping <= ranks && (settings.hadoop || std::ranges::any_of(bundles, is_large))) {
      hints.push_back(
          fmt::format("only {} of {} ranks had a split to map; {}", mapping, ranks,
                      !settings.hadoop
                          ? "a smaller split_bytes, or independent_words, in the job would use them"
                          : fmt::format("-D mapreduce.job.maps={} would use them", ranks)));
    }
  }
  if (settings.hadoop && settings.slicing == Slicing::whole_parts && 2 * parts <= ranks) {
    hints.push_back(
        fmt::format("only {} of {} ranks had a part to reduce; -numReduceTasks {} would use them",
                    parts, ranks, ranks));
  }
  return hints;
}

}  // namespace mrmpi
