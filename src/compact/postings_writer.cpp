#include "compact/postings_writer.hpp"

#include <utility>

#include "mrmpi/detail/units.hpp"

namespace mrmpi::compact {

namespace {

/// A reader verifies all of a chunk's positions to read any, so a chunk ends with the document that
/// takes them to this size.
constexpr std::uint64_t kChunkPositionBytes = 256 * kKiB;
/// A shorter chunk lies in its head, and so needs no checksums of its own.
constexpr std::size_t kMostInlineBytes = 48;
/// A bitmap is searched without decoding, so it may take this many bits for each document.
constexpr std::size_t kBitmapBits = 10;
static_assert(kBitmapBits * kBlock <= kMostBitmapBits);

}  // namespace

void PostingsWriter::make_room(DocumentNumber next) {
  if (next < chunk_limit_ && document_count_ + kBlock < kBlock * kBlock) {
    end_block();
    // Its last positions may have filled the chunk.
    limit_ = chunk_limit_;
    if (next < chunk_limit_) return;
  }
  end_chunk();
  first_ = next;
  block_start_ = static_cast<std::uint32_t>(next);
  limit_ = chunk_limit_ = layout_.shelf_start(next) + layout_.shelf_size();
}

void PostingsWriter::end_gaps() {
  const std::size_t before = positions_.size();
  pack_numbers({gaps_.data(), std::exchange(gap_count_, 0)}, positions_);
  position_bytes_ += positions_.size() - before;
  block_position_bytes_ += positions_.size() - before;
  if (position_bytes_ >= kChunkPositionBytes) limit_ = chunk_limit_ = last_ + 1;
  if (positions_.size() < kChunkPositionBytes) return;
  table_.append(positions_.view());
  positions_.clear();
}

Peak PostingsWriter::block_peak() const {
  static constexpr auto kLengths = [] {
    std::array<std::uint32_t, 128> lengths{};
    for (std::uint8_t code = 0; code <= length_code(kMostWords); ++code)
      lengths[code] = static_cast<std::uint32_t>(least_of(code));
    return lengths;
  }();
  std::uint32_t most = 0;
  std::uint64_t length = kLengths[lengths_[0]];
  std::uint64_t count = 1;
  for (std::size_t i = 0; i < size_; ++i) {
    most = std::max(most, counts_[i]);
    if (kLengths[lengths_[i]] * count >= length * counts_[i]) [[likely]]
      continue;
    length = kLengths[lengths_[i]];
    count = counts_[i];
  }
  return {static_cast<std::uint8_t>(std::min<std::uint32_t>(most, Peak::kAnyCount)),
          rough(Peak::kParts * length / count)};
}

void PostingsWriter::put_documents(std::uint32_t span) {
  if (size_ == 1) return;
  if (span <= kBitmapBits * size_ && size_ > 8) {
    append_fixed(blocks_, kBitmapMark);
    std::array<std::uint8_t, kBitmapBits * kBlock / 8> bitmap{};
    for (const std::uint32_t document : std::span(documents_.data(), size_)) {
      const std::uint32_t bit = document - block_start_;
      bitmap[bit / 8] |= static_cast<std::uint8_t>(1U << bit % 8);
    }
    return blocks_.append({reinterpret_cast<const char*>(bitmap.data()), (span + 7) / 8});
  }
  Numbers gaps;
  gaps[0] = documents_[0] - block_start_;
  for (std::size_t i = 1; i < size_; ++i) gaps[i] = documents_[i] - documents_[i - 1] - 1;
  pack_numbers({gaps.data(), size_ - 1}, blocks_);
}

void PostingsWriter::end_block() {
  if (gap_count_ > 0) end_gaps();
  const std::size_t before = blocks_.size();
  const std::uint32_t span = documents_[size_ - 1] - block_start_ + 1;
  const Peak peak = block_peak();
  put_documents(span);
  const std::span counts(counts_.data(), size_);
  for (std::uint32_t& count : counts) --count;
  pack_numbers(counts, blocks_);
  std::ranges::fill(counts, 0);

  const std::size_t block = document_count_ / kBlock;
  skips_[kSpan][block] = span;
  skips_[kSize][block] = static_cast<std::uint32_t>(blocks_.size() - before);
  skips_[kPositionSize][block] =
      static_cast<std::uint32_t>(std::exchange(block_position_bytes_, 0));
  skips_[kCount][block] = peak.count;
  skips_[kSparsity][block] = peak.sparsity;
  peak_.add(peak);
  block_start_ += span;
  document_count_ += std::exchange(size_, 0);
}

void PostingsWriter::put_skips(PaddedString& out) const {
  for (std::size_t skip = 0; skip < kSkips; ++skip) {
    if (skip == kPositionSize && !layout_.has_positions) continue;
    pack_numbers({skips_[skip].data(), (document_count_ + kBlock - 1) / kBlock}, out);
  }
}

void PostingsWriter::end_chunk() {
  if (size_ > 0) end_block();
  if (document_count_ == 0) return;
  const bool is_inline =
      document_count_ <= kBlock && blocks_.size() + position_bytes_ <= kMostInlineBytes;
  if (!is_inline) {
    if (layout_.has_positions) table_.add_body(positions_.view());
    scratch_.clear();
    if (document_count_ > kBlock) put_skips(scratch_);
    scratch_.append(blocks_.view());
    table_.add_body(scratch_.view());
  }

  PaddedString& head = scratch_;
  head.clear();
  append_varint(head, document_count_);
  append_varint(head, first_);
  if (document_count_ > 1) append_varint(head, last_ - first_);
  append_fixed(head, std::exchange(peak_, {}));
  if (is_inline) {
    append_string(head, blocks_.view());
    head.append(positions_.view());
  }
  table_.end_entry(term_.view(), head.view());

  blocks_.clear();
  positions_.clear();
  position_bytes_ = document_count_ = limit_ = chunk_limit_ = 0;
  last_ = kNone;
}

}  // namespace mrmpi::compact
