#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "mrmpi/detail/units.hpp"

namespace mrmpi {

/// An entry of a text file's block index, as stored: 16 little-endian bytes. A block reaches to the
/// next entry's offset, or to the end of the file. None is empty or over kMostBytes.
struct BlockEntry {
  static constexpr std::uint64_t kMostBytes = 32 * kKiB;

  std::uint64_t offset = 0;
  /// The distance from `offset` to just after the block's first line feed; 0 if it has none.
  std::uint32_t after_line_feed = 0;
  /// The block's CRC-32, as gzip has it.
  std::uint32_t crc = 0;
};
static_assert(sizeof(BlockEntry) == 16);

/// The name, within a result, of the block index of the text file `name`.
inline std::string block_index_name(const std::filesystem::path& name) {
  return "_meta/" + name.filename().string() + ".blocks";
}

/// How many bytes of block index a slice of `text_bytes` needs.
constexpr std::uint64_t block_index_bytes(std::uint64_t text_bytes) {
  return (text_bytes + BlockEntry::kMostBytes - 1) / BlockEntry::kMostBytes * sizeof(BlockEntry);
}

}  // namespace mrmpi
