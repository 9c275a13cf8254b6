#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace mrmpi {

/// Some of what a step keeps for later ones, where it is one split. It has one of two forms.
///
/// The rows of a chain are a run with a single key. Each value is a piece of a row's text, and then
/// a byte that is 1 if the row ends there. A row's text ends in a line feed, and may hold others.
///
/// Pairs are the blocks of detail/kept.hpp, each after its size in 8 bytes. Pairs that are sorted
/// have each key in one chunk.
struct Chunk {
  /// Of rows, the bytes of their text; of pairs, their number.
  std::uint64_t size = 0;
  /// Or the largest block.
  std::uint64_t largest_record = 0;
  /// Of pairs: the first key, cut to Mark::kMostBytes.
  std::string first_key{};

  /// Its bytes in its slice's extent, or if that has none, in the blob of the rank that wrote it.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint32_t partition = 0;
  std::uint32_t slice = 0;
  /// That rank, which Kept fills in.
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
