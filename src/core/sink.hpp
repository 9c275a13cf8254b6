#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "mrmpi/output.hpp"
#include "mrmpi/setup.hpp"

namespace mrmpi {

class World;

/// A range of a file that a sink wrote. Names are relative to the step's folder of results.
struct Extent {
  std::string name;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  /// The checksum() of its bytes, if `is_summed`. If not, a checkpoint reads them back for it.
  std::uint32_t checksum = 0;
  bool is_summed = true;
  /// The sink adds to the file once all slices are written, so its size tells nothing.
  bool will_grow = false;

  /// Grows to include `next`, which must follow it directly in the file.
  void append(const Extent& next) {
    checksum = join_checksums(checksum, next.checksum, next.size);
    size += next.size;
  }

  auto packed() { return std::tie(name, offset, size, checksum, is_summed, will_grow); }
};

/// One rank's share of one partition.
struct WrittenSlice {
  std::uint32_t partition = 0;
  /// Which of the partition's slices it is, and how many there are.
  std::uint32_t index = 0;
  std::uint32_t slices = 1;
  /// What the job counted as it reduced this slice.
  Counters counters{};
  /// The sink fills in these two: where the bytes are, and whatever else their reader needs.
  std::vector<Extent> extents{};
  std::string details{};

  auto packed() { return std::tie(partition, index, slices, counters, extents, details); }
};

class SliceWriter {
 public:
  virtual ~SliceWriter() = default;

  virtual Destination destination() = 0;
  /// Completes the WrittenSlice that it was opened with. A partition's only slice is then durable.
  virtual void finish() = 0;
};

/// Where a step's rows go.
class Sink {
 public:
  virtual ~Sink() = default;

  /// How finely ranks can share a part, as far as the format goes.
  [[nodiscard]] virtual Slicing finest_slicing() const = 0;
  /// Starts a slice, in place of any earlier attempt at it. `slice` outlives the writer.
  virtual std::unique_ptr<SliceWriter> open(WrittenSlice& slice) = 0;
  /// Collective. Completes this rank's slices of the partitions that have several. If that takes
  /// time, it tells `on_start` how much progress all ranks will report to World::poll.
  virtual void join(World& /*world*/, std::span<WrittenSlice> /*shared*/,
                    const std::function<void(std::uint64_t)>& /*on_start*/) {}
};

}  // namespace mrmpi
