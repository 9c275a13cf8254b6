#pragma once

#include <memory>
#include <vector>

#include "mrmpi/output/part_files.hpp"
#include "mrmpi/reduce/written_slice.hpp"
#include "mrmpi/runs/blob.hpp"

namespace mrmpi {

class World;

/// A rank's share of a partition that has several writers.
struct SharedSlice {
  /// Slice::index, which orders a partition's shares.
  std::uint64_t order = 0;
  WrittenSlice written;
  /// Its text, which waits for the sizes of the shares before it. Null for the first share, which
  /// needed no offset and is written already.
  std::unique_ptr<Blob> tail;
};

/// Collective. Writes the tails at their offsets, and completes each share's description.
void write_tails(World& world, const PartFiles& parts, std::vector<SharedSlice>& slices);

}  // namespace mrmpi
