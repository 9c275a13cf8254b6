#pragma once

#include "core/sink.hpp"
#include "runs/run.hpp"
#include "sinks/chunk_writer.hpp"

namespace mrmpi {

/// Keeps a step's rows for the next step, as Chunks.
class RowSink final : public Sink {
 public:
  /// `next` are the next step's settings. Runs are made in `store`, and then go to `place`.
  RowSink(const Settings& next, PageStore& store, KeepingPlace place)
      : split_bytes_(next.keep_whole ? kWholeFiles : next.split_bytes),
        runs_(store, 1),
        place_(std::move(place)) {}

  /// Where slices fall depends on the ranks, so they must not show to a job that can see its
  /// splits.
  [[nodiscard]] Slicing finest_slicing() const override {
    return split_bytes_ == kAnySplits ? Slicing::between_keys : Slicing::whole_parts;
  }
  std::unique_ptr<SliceWriter> open(WrittenSlice& slice) override;

 private:
  class Writer;

  std::uint64_t split_bytes_;
  RunList runs_;
  KeepingPlace place_;
};

}  // namespace mrmpi
