#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "mrmpi/reduce/written_slice.hpp"
#include "mrmpi/runs/blob.hpp"

namespace mrmpi {

class World;

/// What a rank has of partitions that it shares with others.
struct SharedSlices {
  /// The start of its last partition. That needed no offset, so it is written already.
  std::optional<WrittenSlice> head;
  /// A later slice of its first partition, which waits for the sizes of those before it.
  std::optional<WrittenSlice> tail;
  std::unique_ptr<Blob> tail_text;
};

/// Collective. Writes the tails at their offsets in the files of `result`, and completes the
/// descriptions of both slices.
void write_tails(World& world, const std::filesystem::path& result, SharedSlices& slices);

}  // namespace mrmpi
