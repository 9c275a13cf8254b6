#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "mrmpi/base/sink.hpp"
#include "mrmpi/base/units.hpp"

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

std::uint32_t block_crc(std::string_view bytes, std::uint32_t crc_so_far = 0);

/// The size of the entries for a slice of a text file.
constexpr std::uint64_t block_index_bytes(std::uint64_t text_bytes) {
  return (text_bytes + BlockEntry::kMostBytes - 1) / BlockEntry::kMostBytes * sizeof(BlockEntry);
}

/// Passes on text that starts at `offset` of its file, and writes its entries to `index`.
class BlockIndexer final : public Sink {
 public:
  BlockIndexer(std::unique_ptr<Sink> text, std::unique_ptr<Sink> index, std::uint64_t offset)
      : text_(std::move(text)), index_(std::move(index)), entry_{.offset = offset} {}

  void write(std::string_view bytes) override;
  void finish() override;

 private:
  void end_block();

  std::unique_ptr<Sink> text_;
  std::unique_ptr<Sink> index_;
  BlockEntry entry_;
  std::uint32_t block_bytes_ = 0;
  std::string entries_;
};

}  // namespace mrmpi
