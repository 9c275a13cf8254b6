#pragma once

#include <span>
#include <vector>

#include "base/region.hpp"
#include "compact/index.hpp"

namespace mrmpi::compact {

/// Documents' lengths as an array, which is filled in as they are asked for.
class Lengths {
 public:
  /// It holds up to `most` lengths, a power of two. `index` must outlive it.
  Lengths(Index& index, std::uint64_t most);

  float of(DocumentNumber document) {
    prepare(document);
    return data()[document & mask_];
  }
  /// Returns the lengths of the shelf that starts at `first`, indexed by Place. Only those of
  /// `places` are sure to be set. `most` must be at least a shelf's size.
  const float* of_shelf(DocumentNumber first, std::span<const Place> places) {
    if (missing_ > 0) {
      for (const Place place : places) prepare(first + place);
    }
    return data() + (first & mask_);
  }

  /// How many times it has read from the document table.
  [[nodiscard]] std::uint64_t reads() const { return reads_; }

 private:
  [[nodiscard]] float* data() const { return reinterpret_cast<float*>(memory_.data()); }
  void prepare(DocumentNumber document) {
    if (held_[(document & mask_) / kRowsAtOnce] != document / kRowsAtOnce) [[unlikely]] {
      read(document / kRowsAtOnce);
    }
  }
  void read(std::uint64_t stretch);

  Index& index_;
  std::uint64_t mask_;
  Region memory_;
  /// For each kRowsAtOnce lengths of the array, which stretch of that many documents they are of.
  std::vector<std::uint64_t> held_;
  /// How many of the index's stretches it doesn't hold.
  std::uint64_t missing_;
  std::uint64_t reads_ = 0;
};

}  // namespace mrmpi::compact
