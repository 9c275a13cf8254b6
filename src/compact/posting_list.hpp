#pragma once

// Reading the chunks that a PostingsWriter has written.

#include <span>
#include <vector>

#include "compact/entry.hpp"
#include "compact/layout.hpp"

namespace mrmpi::compact {

/// Some of a term's postings: an entry of a part, with its head decoded and its bodies unread. The
/// table must outlive it.
struct Chunk {
  /// Throws unless all its documents are on one shelf, and numbered below `index_size`.
  Chunk(const Entry& entry, Layout layout, DocumentNumber index_size);

  std::size_t documents = 0;
  DocumentNumber first = 0;
  DocumentNumber last = 0;
  Peak peak;
  Body blocks;
  Body positions;
};

/// A document's number, counted from the start of its shelf.
using Place = std::uint32_t;

/// Locates the blocks in one term's chunks on one shelf. A PostingCursor decodes them.
class PostingList {
 public:
  struct Block {
    const char* bytes;
    std::uint32_t size;
    /// The Place that the block's documents are counted from.
    Place start;
    /// Where the block's positions start, within those of its chunk.
    std::uint32_t position_offset;
    std::uint32_t chunk;
    std::uint16_t documents;
    Peak peak;
  };

  /// The chunks must outlive it.
  PostingList(std::span<const Chunk> chunks, Layout layout);

  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  /// Each block's last document, and then kSentinels times UINT32_MAX.
  [[nodiscard]] const Place* lasts() const { return lasts_.data(); }
  static constexpr std::size_t kSentinels = 8;

  [[nodiscard]] std::uint64_t documents() const { return documents_; }
  [[nodiscard]] Peak peak() const { return peak_; }
  /// Returns a reader from the block's first position to the end of its chunk's positions.
  [[nodiscard]] ByteReader positions(const Block& block) const;

 private:
  void add(const Chunk& chunk, Layout layout);

  std::span<const Chunk> chunks_;
  std::vector<Block> blocks_;
  std::vector<Place> lasts_;
  std::uint64_t documents_ = 0;
  Peak peak_;
  /// By chunk.
  mutable std::vector<bool> has_verified_positions_;
};

}  // namespace mrmpi::compact
