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
    if (*last_ < document) skip_to(document);
    return !at_end();
  }

  /// The block's. Seven more copies of the last follow them.
  std::span<const Place> documents() {
    if ((decoded_ & kDocuments) == 0) decode_documents();
    return {documents_.data(), block().documents};
  }
  /// How often the term occurs in each of them.
  const std::uint32_t* counts() {
    if ((decoded_ & kCounts) == 0) decode_counts();
    return counts_.data();
  }

  /// Where `document`, which isn't past the block, stands in documents(); or kAbsent.
  std::size_t find(Place document) {
    if ((decoded_ & kParsed) == 0) parse();
    return bitmap_.empty() ? find_among_documents(document) : find_in_bitmap(document);
  }
  /// The same as counts()[i], but quicker for a few. Call find() or documents() first.
  std::uint32_t count(std::size_t i) {
    return (decoded_ & kCounts) == 0 && count_pack_.is_even() ? count_pack_[i] + 1 : counts()[i];
  }

  /// Starts on the positions of the block's document i. In one block, i must rise.
  void start_positions(std::size_t i);
  /// Call it up to count(i) times.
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
  enum Decoded : unsigned { kParsed = 1, kDocuments = 2, kCounts = 4, kPositions = 8 };

  void skip_to(Place document);
  void parse();
  void decode_documents();
  void decode_counts();
  void load_gaps();

  std::size_t find_among_documents(Place document) {
    const Place* const all = documents().data();
    std::size_t i = 0;
    for (std::size_t step = kBlock / 2; step > 0; step /= 2)
      i += all[i + step - 1] < document ? step : 0;
    return all[i] == document ? i : kAbsent;
  }
  [[nodiscard]] std::size_t find_in_bitmap(Place document) const {
    const std::uint32_t bit = document - start_;
    if (document < start_ || (bitmap_[bit / 8] >> bit % 8 & 1) == 0) return kAbsent;
    const auto word = [&](std::size_t i) { return load<std::uint64_t>(bitmap_.data() + 8 * i); };
    int before = std::popcount(word(bit / 64) & ((std::uint64_t{1} << bit % 64) - 1));
    for (std::size_t i = 0; i < bit / 64; ++i) before += std::popcount(word(i));
    require(before < size_);
    return static_cast<std::size_t>(before);
  }

  const PostingList& list_;
  const Place* last_;
  unsigned decoded_ = 0;

  // Set by parse().
  Place start_ = 0;
  int size_ = 0;
  PaddedView bitmap_;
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
  /// The documents before this one have `summed_gaps_`.
  std::size_t summed_documents_ = 0;
  std::uint64_t summed_gaps_ = 0;

  Numbers documents_;
  Numbers counts_;
  Numbers gaps_;
};

}  // namespace mrmpi::compact
