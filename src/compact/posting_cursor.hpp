#pragma once

#include <bit>

#include "compact/packing.hpp"
#include "compact/posting_list.hpp"

namespace mrmpi::compact {

/// Moves forward through a list's blocks, and decodes of each only what it is asked for.
class PostingCursor {
 public:
  /// What find() gives for a document that the block lacks.
  static constexpr std::size_t kAbsent = SIZE_MAX;

  /// On the first block. The list must outlive it.
  explicit PostingCursor(const PostingList& list) : list_(list), last_(list.lasts()) {}

  [[nodiscard]] bool at_end() const { return *last_ == UINT32_MAX; }
  /// The block's last document.
  [[nodiscard]] Place last() const { return *last_; }
  [[nodiscard]] const PostingList::Block& block() const {
    return list_.blocks()[static_cast<std::size_t>(last_ - list_.lasts())];
  }
  void next_block() {
    ++last_;
    decoded_ = 0;
  }
  /// Moves on to the first block that reaches `document`. False if there is none.
  bool seek(Place document) {
    if (*last_ < document) {
      last_ = skip(last_, document);
      decoded_ = 0;
    }
    return !at_end();
  }

  /// The block's documents. At least seven copies of the last one follow them in memory.
  std::span<const Place> documents() {
    if ((decoded_ & kDocuments) == 0) decode_documents();
    return {documents_.data(), block().documents};
  }
  /// How often the term occurs in each of documents().
  const std::uint32_t* counts() {
    if ((decoded_ & kCounts) == 0) decode_counts();
    return counts_.data();
  }

  /// Where `document`, which isn't past the block, stands in documents(); or kAbsent.
  std::size_t find(Place document) {
    if ((decoded_ & kParsed) == 0) parse();
    if (bitmap_.empty() && (decoded_ & kDocuments) == 0) decode_documents();
    const auto [i, is_there] =
        bitmap_.empty() ? locate_among_documents(document) : locate_in_bitmap(document);
    return is_there ? i : kAbsent;
  }
  /// The same as counts()[i], but quicker for a few. Call find() or documents() first.
  std::uint32_t count(std::size_t i) {
    return (decoded_ & kCounts) == 0 && count_pack_.is_even() ? count_pack_[i] + 1 : counts()[i];
  }

  /// Moves through `documents`, which rise, and writes the term's count in each.
  void count_in(std::span<const Place> documents, std::uint32_t* counts);

  /// Makes next_position() read the positions of documents()[i]. Within a block, i must rise from
  /// call to call.
  void start_positions(std::size_t i);
  /// Returns the document's next position. Call it up to count(i) times.
  std::uint32_t next_position() {
    if (next_gap_ >= gaps_end_) load_gaps();
    const std::size_t i = next_gap_++ % kBlock;
    const std::uint32_t position =
        after_position_ + (gap_pack_.is_even() ? gap_pack_[i] : gaps_[i]);
    after_position_ = position + 1;
    return position;
  }

 private:
  /// What has been done with the block.
  enum Decoded : std::uint8_t { kParsed = 1, kDocuments = 2, kCounts = 4, kPositions = 8 };

  /// Searches the blocks' last documents, from `from` on, for the first that is `document` or more.
  [[nodiscard]] const Place* skip(const Place* from, Place document) const;
  void parse();
  void decode_documents();
  void decode_counts();
  void load_gaps();

  void count_in_block(std::span<const Place> documents, std::uint32_t* counts);

  /// Where a document stands in the block. `index` is valid, even if the block lacks it.
  struct Location {
    std::size_t index;
    bool is_there;
  };
  [[nodiscard]] Location locate_among_documents(Place document) const {
    // Each round counts three comparisons, which the compiler won't turn into branches.
    std::size_t i = 0;
    for (std::size_t step = kBlock / 4; step > 1; step /= 4) {
      const Place* const at = &documents_[i + step - 1];
      i += step * static_cast<std::size_t>((at[0] < document) + (at[step] < document) +
                                           (at[2 * step] < document));
    }
    i += static_cast<std::size_t>(documents_[i] < document);
    return {i, documents_[i] == document};
  }
  [[nodiscard]] Location locate_in_bitmap(Place document) const {
    const std::uint32_t bit = std::max(document, start_) - start_;
    const std::uint64_t from_top = load<std::uint64_t>(bitmap_.data() + bit / 64 * 8)
                                   << (63 - bit % 64);
    const int before = bits_before_[bit / 64] + std::popcount(from_top << 1U);
    return {static_cast<std::size_t>(std::min(before, size_ - 1)),
            (from_top >> 63U & (document >= start_ ? 1U : 0U)) != 0};
  }

  const PostingList& list_;
  const Place* last_;
  unsigned decoded_ = 0;

  // Set by parse().
  Place start_ = 0;
  int size_ = 0;
  PaddedView bitmap_;
  /// For each 64 bits of the bitmap, how many are set before them.
  std::array<std::uint16_t, kMostBitmapBits / 64 + 1> bits_before_{};
  Pack document_pack_;
  Pack count_pack_;

  // The block's gaps between positions are numbered from 0. `gap_pack_` has those before
  // `gaps_end_`, and is decoded in `gaps_` unless it is even.
  ByteReader later_gaps_;
  std::uint64_t all_gaps_ = 0;
  std::uint64_t gaps_end_ = 0;
  std::uint64_t next_gap_ = 0;
  Pack gap_pack_;
  std::uint32_t after_position_ = 0;
  /// The block's first `summed_documents_` documents have `summed_gaps_` positions in all.
  std::size_t summed_documents_ = 0;
  std::uint64_t summed_gaps_ = 0;

  Numbers documents_;
  Numbers counts_;
  Numbers gaps_;
};

}  // namespace mrmpi::compact
