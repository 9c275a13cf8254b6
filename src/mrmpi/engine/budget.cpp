#include "mrmpi/engine/budget.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mrmpi/base/error.hpp"

namespace mrmpi {

namespace {

/// For small buffers, marks, compressors and MPI's own growth.
constexpr std::uint64_t kSundries = 5 * kMiB;
/// For the marks and the bookkeeping that each other rank adds.
constexpr std::uint64_t kPerRank = 16 * kKiB;
constexpr std::uint64_t kLeastWorking = 6 * kMiB;
/// Runs of this size are grouped mostly in the cache, in memory that is used again and again.
constexpr std::uint64_t kQuickRunBytes = 32 * kMiB;
/// A large share gets larger runs, so as to have about this many.
constexpr std::uint64_t kRunsPerShare = 32;

}  // namespace

Budget plan_budget(const Settings& settings, std::uint64_t input_memory_bytes,
                   std::uint64_t share_bytes, std::size_t ranks) {
  const std::uint64_t fixed =
      input_memory_bytes + settings.job_bytes + kSundries + ranks * kPerRank;
  if (settings.memory_bytes < fixed + kLeastWorking) {
    throw Error(fmt::format("this job needs more memory; give --memory {} or more",
                            format_memory_option(2 * fixed)));
  }
  const std::uint64_t working = settings.memory_bytes - fixed;

  // A merge of two runs holds about nine copies of a record, and a record may have a key and a
  // subkey or value of the largest size.
  Budget budget;
  MapLimits& map = budget.map;
  map.key_bytes = std::min(kTokenLimitBytes, working / 24);
  map.value_bytes = settings.format.numbers ? 0 : std::min(kLineLimitBytes, working / 24);
  const std::uint64_t staged = 2 * map.key_bytes + map.value_bytes;

  RecordRules& records = budget.records;
  records.limit_bytes = std::min(kLineLimitBytes, working / 4 / settings.record_cost);
  if (settings.records == Records::word_blocks) {
    records.separators = settings.separators;
    records.limit_bytes = std::min(records.limit_bytes, map.key_bytes);
  }

  const std::uint64_t rest = working - staged - records.limit_bytes * settings.record_cost;
  map.run_bytes = std::clamp(2 * share_bytes / kRunsPerShare, kQuickRunBytes, kGiB);
  map.memory_bytes = std::min(rest / 8 * 7, map.run_bytes / 4 * 5 + staged + map.key_bytes);
  budget.store_bytes = rest - map.memory_bytes;

  budget.merge_bytes = (working - budget.store_bytes) / 4 * 3;
  budget.round_bytes =
      std::min({std::max(4 * kMiB, 64 * kKiB * ranks), budget.merge_bytes / 4, kGiB});
  return budget;
}

}  // namespace mrmpi
