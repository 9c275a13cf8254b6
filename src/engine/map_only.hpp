#pragma once

#include <vector>

#include "core/source.hpp"
#include "mrmpi/any_job.hpp"

namespace mrmpi {

/// Stands in for a job in a map-only run. The job's text travels as the values of one key for each
/// part, so it is spilled, checkpointed and shared out as any other job's pairs are.
class MapOnly final : public AnyJob {
 public:
  /// Part i takes the splits from first_splits[i] up to the next part's first.
  MapOnly(AnyJob& job, std::vector<std::uint64_t> first_splits)
      : job_(job), first_splits_(std::move(first_splits)) {}

  /// Changes the settings that the job has made into those of its stand-in.
  static void adapt(Settings& settings);

  /// Divides the source into `parts` of about equal work, and returns the first split of each.
  static std::vector<std::uint64_t> first_splits(const Source& source, std::uint32_t parts);

  void run_map(MapTask& task) override;
  void run_reduce(ReduceTask& task) override;

  [[nodiscard]] std::uint64_t lines() const { return lines_; }

 private:
  AnyJob& job_;
  std::vector<std::uint64_t> first_splits_;
  std::uint64_t lines_ = 0;
};

}  // namespace mrmpi
