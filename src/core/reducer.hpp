#pragma once

#include <functional>
#include <vector>

#include "core/recorder.hpp"
#include "core/shuffle.hpp"
#include "core/step.hpp"
#include "runs/merging.hpp"

namespace mrmpi {

/// Runs a job's reduce over one rank's slices, and gives the rows to the step's sink.
class Reducer {
 public:
  /// `tallies` are as ReduceTask has them. Partitions that are true in `finished` are passed over.
  Reducer(const Step& step, Merging merging, std::span<const Tally> tallies,
          const std::vector<bool>& finished, Recorder& recorder);

  /// Reduces a slice, one partition at a time. It calls `on_written` after each, once the sink has
  /// its rows.
  void reduce(Slice slice, const SlicePlan& plan,
              const std::function<void(WrittenSlice)>& on_written);

 private:
  void reduce_partition(const Slice& slice, Groups& groups, WrittenSlice& written);

  const Step& step_;
  Merging merging_;
  std::span<const Tally> tallies_;
  const std::vector<bool>& finished_;
  Recorder& recorder_;
  Task task_;
};

}  // namespace mrmpi
