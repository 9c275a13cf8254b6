#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace mrmpi {

/// A piece of the output that a step keeps. A later step reads it as one split. It holds either a
/// chain's rows or a pipeline's pairs.
///
/// The rows of a chain are a run with a single key. Each value is a piece of a row's text, and then
/// a byte that is 1 if the row ends there. A row's text ends in a line feed, and may hold others.
///
/// Pairs are the blocks of detail/kept.hpp, each after its size in 8 bytes. Pairs that are sorted
/// have each key in one chunk.
struct Chunk {
  /// The bytes of the rows' text, or the number of pairs.
  std::uint64_t size = 0;
  /// The size of the largest record of rows, or of the largest block of pairs.
  std::uint64_t largest_record = 0;
  /// Of pairs: the first key, cut to Mark::kMostBytes.
  std::string first_key{};

  /// Where the chunk's bytes are: in its slice's file with --checkpoint, and otherwise in the blob
  /// of the rank that wrote it.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint32_t partition = 0;
  std::uint32_t slice = 0;
  /// The rank that wrote it. Kept fills this in.
  std::uint64_t home = 0;

  auto packed() {
    return std::tie(size, largest_record, first_key, begin, end, partition, slice, home);
  }
};

/// The `details` of a WrittenSlice that is kept.
struct KeptSlice {
  std::vector<Chunk> chunks;
  /// Of pairs: whether their keys rise, and the last, cut as Chunk::first_key is.
  bool is_sorted = true;
  std::string last_key;

  auto packed() { return std::tie(chunks, is_sorted, last_key); }
};

inline std::string kept_file_name(std::uint32_t partition, std::uint32_t slice) {
  return "rows-" + std::to_string(partition) + '-' + std::to_string(slice);
}

}  // namespace mrmpi
