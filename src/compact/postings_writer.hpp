#pragma once

// A term has an entry for each chunk of its postings. A chunk is up to kBlock blocks of one shelf.
// Each block but the chunk's last has kBlock documents.
// Positions lie apart from the blocks, and skips let a reader pass over both undecoded.

#include <utility>

#include "compact/entry.hpp"
#include "compact/layout.hpp"
#include "compact/packing.hpp"

namespace mrmpi::compact {

/// Turns postings into entries, in a few hundred KiB however many there are. Terms come in order,
/// then documents, then positions. A `length` is a length_code().
class PostingsWriter {
 public:
  PostingsWriter(EntrySink& table, Layout layout) : table_(table), layout_(layout) {}

  /// Call end_chunk() after the term's last posting.
  void start_term(std::string_view term) { term_.assign(term); }

  /// For an index without positions. The counts of one document add up.
  void add_count(DocumentNumber document, std::uint8_t length, std::uint32_t count) {
    if (document >= limit_) [[unlikely]] {
      make_room(document);
    }
    size_ += static_cast<std::size_t>(std::exchange(last_, document) != document);
    if (size_ == kBlock) [[unlikely]] {
      limit_ = document + 1;
    }
    documents_[size_ - 1] = static_cast<std::uint32_t>(document);
    lengths_[size_ - 1] = length;
    counts_[size_ - 1] += count;
  }
  void add_position(DocumentNumber document, std::uint8_t length, std::uint32_t position) {
    // Whether the document is new is hard to predict, so no branch depends on it.
    const std::uint32_t from = after_position_ & -static_cast<std::uint32_t>(document == last_);
    add_count(document, length, 1);
    after_position_ = position + 1;
    gaps_[gap_count_] = position - from;
    if (++gap_count_ == kBlock) [[unlikely]] {
      end_gaps();
    }
  }

  /// Writes all postings so far. Later ones must be of later documents, or of another term.
  void end_chunk();

 private:
  static constexpr DocumentNumber kNone = UINT64_MAX;

  void make_room(DocumentNumber next);
  void end_gaps();
  void end_block();
  void put_documents(std::uint32_t span);
  [[nodiscard]] Peak block_peak() const;
  void put_skips(PaddedString& out) const;

  EntrySink& table_;
  Layout layout_;
  PaddedString term_;

  // The block. Its documents are cut to 32 bits, which is enough for their differences.
  DocumentNumber last_ = kNone;
  /// A document from this one on needs a new block or chunk.
  DocumentNumber limit_ = 0;
  std::size_t size_ = 0;
  std::size_t gap_count_ = 0;
  std::uint32_t after_position_ = 0;
  Numbers documents_{};
  Numbers counts_{};
  Numbers lengths_{};
  Numbers gaps_{};
  /// The number that the block's documents are counted from.
  std::uint32_t block_start_ = 0;
  std::uint64_t block_position_bytes_ = 0;

  // The chunk. It ends before a document from `chunk_limit_` on.
  DocumentNumber first_ = 0;
  DocumentNumber chunk_limit_ = 0;
  std::size_t document_count_ = 0;
  Peak peak_;
  enum Skip : std::uint8_t { kSpan, kSize, kPositionSize, kCount, kSparsity, kSkips };
  std::array<Numbers, kSkips> skips_{};
  PaddedString blocks_;
  /// The chunk's positions that haven't gone to the table yet. `position_bytes_` counts all of
  /// them.
  PaddedString positions_;
  std::uint64_t position_bytes_ = 0;
  PaddedString scratch_;
};

}  // namespace mrmpi::compact
