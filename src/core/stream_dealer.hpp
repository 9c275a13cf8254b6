#pragma once

#include "core/parcel.hpp"
#include "core/work_queue.hpp"

namespace mrmpi {

/// Reads a bundle that is a stream, and deals its splits out in parcels to the ranks that ask.
class StreamDealer final : public SplitReader {
 public:
  /// A parcel takes up to `parcel_bytes`.
  StreamDealer(World& world, WorkQueue& queue, const InputFiles& files, SplitReader& reader,
               const Bundle& bundle, std::uint64_t parcel_bytes)
      : world_(world),
        queue_(queue),
        files_(files),
        reader_(reader),
        bundle_(bundle),
        parcel_bytes_(parcel_bytes) {}

  /// Call it between splits. It sends parcels while other ranks want any, and removes their splits
  /// from `left`. Returns null, or a parcel that it has read but couldn't send, which the caller
  /// must map next.
  std::unique_ptr<Parcel> deal(SplitRange& left);

  // These pass on to the stream's reader.
  Split open(std::uint64_t number) override;
  std::optional<RecordBlock> next() override;
  End close() override { return reader_.close(); }

 private:
  // Estimates, from how the stream has gone so far.
  [[nodiscard]] std::uint64_t text_left() const;
  [[nodiscard]] std::uint64_t next_split_bytes() const { return split_bytes_ + split_bytes_ / 4; }

  World& world_;
  WorkQueue& queue_;
  const InputFiles& files_;
  SplitReader& reader_;
  Bundle bundle_;
  std::uint64_t parcel_bytes_;
  std::uint64_t progress_ = 0;
  std::uint64_t text_bytes_ = 0;
  /// What the last split took, or would have taken, of a parcel.
  std::uint64_t split_bytes_ = 0;
};

}  // namespace mrmpi
