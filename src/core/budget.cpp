#include "core/budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/limits.hpp"
#include "core/schedule.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {

namespace {

/// For small buffers, marks, compressors and MPI's own growth.
constexpr std::uint64_t kSundries = 5 * kMiB;
/// For the marks and the bookkeeping that each other rank adds.
constexpr std::uint64_t kPerRank = 16 * kKiB;
constexpr std::uint64_t kLeastWorking = 6 * kMiB;
/// Runs of this size are grouped mostly in the cache, in memory that is used again and again.
constexpr std::uint64_t kQuickRunBytes = 32 * kMiB;
/// A rank with much input makes larger runs, so as to have about this many.
constexpr std::uint64_t kRunsPerRank = 32;
/// The most that the totals of a job that combines take, as a multiple of its input.
constexpr std::uint64_t kTotalsPerInput = 5;

/// A parcel starts a new run, so it should fill a few.
constexpr std::uint64_t kMostParcelBytes = 31 * kMiB;

}  // namespace

Budget plan_budget(const Settings& settings, std::uint64_t held_bytes,
                   std::span<const Bundle> input, std::size_t ranks) {
  Budget budget;
  budget.view_bytes = settings.format.keeps_views ? settings.memory_bytes / 32 : 0;
  const std::uint64_t fixed =
      held_bytes + settings.job_bytes + budget.view_bytes + kSundries + ranks * kPerRank;
  if (settings.memory_bytes < fixed + kLeastWorking) {
    throw Error(fmt::format("this job needs more memory; give --memory {} or more",
                            format_memory_option(2 * fixed)));
  }
  const std::uint64_t working = settings.memory_bytes - fixed;

  // A merge holds ten copies of a record, which may have a key and a subkey or value of the largest
  // size. In a job that combines splits, one merge runs beside the map buffer.
  const std::uint64_t largest = working / (settings.combines_splits ? 64 : 24);
  MapLimits& map = budget.map;
  map.key_bytes = std::min(kTokenLimitBytes, largest);
  map.value_bytes = settings.format.numbers ? 0 : std::min(kLineLimitBytes, largest);
  budget.combine_bytes = settings.combines_splits ? std::min(working / 3, 256 * kMiB) : 0;
  const std::uint64_t mapping = working - budget.combine_bytes;

  std::uint64_t& record_bytes = budget.reading.record_bytes;
  record_bytes = std::min(kLineLimitBytes, mapping / 4 / settings.record_cost);
  if (settings.records == Records::word_blocks)
    record_bytes = std::min(record_bytes, map.key_bytes);

  const std::uint64_t staged = 2 * map.key_bytes + map.value_bytes;
  std::uint64_t rest = mapping - staged - record_bytes * settings.record_cost;
  if (ranks > 1 && std::ranges::any_of(input, &Bundle::is_stream)) {
    budget.parcel_bytes = std::min(rest / 12, kMostParcelBytes);
    rest -= 3 * budget.parcel_bytes;
  }
  map.run_bytes = std::clamp(2 * weight_of(input) / ranks / kRunsPerRank, kQuickRunBytes, kGiB);
  if (settings.format.combine_numbers && !settings.format.subkeys) {
    // Such a job keeps only a total for each key, and the longer it does, the fewer it must sort.
    map.quick_run_bytes = map.run_bytes;
    map.run_bytes = std::max(
        map.run_bytes, std::min({kTotalsPerInput * weight_of(input) / ranks, rest / 3, kGiB}));
    if (!settings.format.text_keys)
      map.dense_bytes = std::bit_floor(std::min(map.run_bytes / 2, rest / 8));
    rest -= map.dense_bytes + map.dense_bytes / 64;
  }

  // The keys may take a half of run_bytes and the rest three quarters, as few runs fill both.
  map.memory_bytes = std::min(rest / 8 * 7, map.run_bytes / 4 * 5 + staged + map.key_bytes);
  budget.store_bytes = rest - map.memory_bytes;

  budget.merge_bytes = (working - budget.store_bytes) / 4 * 3;
  budget.round_bytes =
      std::min({std::max(4 * kMiB, 64 * kKiB * ranks), budget.merge_bytes / 4, kGiB});
  budget.large_round_bytes =
      std::max(budget.round_bytes, std::min(budget.merge_bytes / 4, 32 * kMiB));
  return budget;
}

}  // namespace mrmpi
