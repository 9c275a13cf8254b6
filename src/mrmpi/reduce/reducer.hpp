#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "mrmpi/api/any_job.hpp"
#include "mrmpi/exchange/shuffle.hpp"
#include "mrmpi/output/part_files.hpp"
#include "mrmpi/reduce/heavy_keys.hpp"
#include "mrmpi/reduce/shared_parts.hpp"

namespace mrmpi {

/// Runs a job's reduce over one rank's slices.
struct Reducer {
  AnyJob& job;
  bool map_only;
  const FileTable& files;
  std::span<const Tally> tallies;
  const PartFiles& parts;
  /// By partition: those to pass over.
  const std::vector<bool>& finished;
  PageStore& store;
  std::function<void()> poll;
  /// Told of each partition that this rank has written alone.
  std::function<void(const WrittenSlice&)> on_written;

  /// Of parts only, without the side table.
  std::uint64_t keys = 0;
  std::uint64_t values = 0;
  std::uint64_t lines = 0;
  HeavyKeys heavy_keys{};
  /// What it has of partitions that it shares with other ranks.
  std::vector<SharedSlice> shared{};

  /// `groups` holds the slice's records.
  void reduce(const Slice& slice, Groups& groups);

 private:
  Counters reduce_partition(std::uint32_t partition, const Slice& slice, Groups& groups,
                            Sink& sink);
};

}  // namespace mrmpi
