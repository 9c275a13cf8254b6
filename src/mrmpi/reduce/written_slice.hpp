#pragma once

#include <boost/serialization/map.hpp>
#include <boost/serialization/vector.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "mrmpi/base/counters.hpp"
#include "mrmpi/output/extent.hpp"

namespace mrmpi {

/// One rank's share of a partition, once it is durable.
struct WrittenSlice {
  std::uint32_t partition = 0;
  /// Which of the partition's slices it is, and how many there are.
  std::uint32_t index = 0;
  std::uint32_t slices = 1;
  /// One for each of PartFiles::names.
  std::vector<Extent> extents;
  /// The job's own.
  Counters counters;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& partition& index& slices& extents& counters;
  }
};

}  // namespace mrmpi
