#pragma once

#include <span>

#include "base/region.hpp"
#include "mrmpi/detail/pair_batch.hpp"
#include "mrmpi/detail/pair_format.hpp"

namespace mrmpi {

class RunWriter;

/// Combines the values of keys that are numbers close together, as the nodes of a graph mostly are,
/// in an array by key. That takes no hashing and no sorting. The array covers one aligned range of
/// keys. While it is empty, the first key of a batch chooses that range.
class DenseTotals {
 public:
  /// `memory_bytes` must be a power of two, and at least 512. The object takes a 64th more than
  /// that.
  DenseTotals(const PairFormat& format, std::uint64_t memory_bytes);

  /// Combines the pairs whose keys lie in the range into their totals. Returns the indexes of the
  /// other pairs, valid until the next call.
  std::span<const std::uint32_t> take(std::span<const KeyCell> keys, const std::uint64_t* values);

  [[nodiscard]] bool empty() const { return key_bytes_ == 0; }
  /// Adds each key and its total to the writer's partition, if there is a writer, and forgets them.
  void drain(RunWriter* writer);

 private:
  const PairFormat& format_;
  std::uint64_t capacity_;
  /// The totals, and then a bit for each that says whether its key has come.
  Region memory_;
  std::uint64_t* totals_;
  std::span<std::uint64_t> seen_;

  std::size_t key_bytes_ = 0;
  std::uint64_t first_key_ = 0;
  std::array<std::uint32_t, PairBatch::kMostPairs> others_{};
};

}  // namespace mrmpi
