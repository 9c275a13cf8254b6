#include "compact/posting_cursor.hpp"

#include <numeric>
#include <utility>

#include "compact/vector_code.hpp"

namespace mrmpi::compact {

const Place* PostingCursor::skip(const Place* from, Place document) const {
  constexpr std::size_t kNear = PostingList::kSentinels;
  if (from[kNear - 1] < document) {
    const Place* const end = list_.lasts() + list_.blocks().size();
    std::ptrdiff_t step = kNear;
    for (; step < end - from && from[step] < document; step *= 2) from += step;
    for (; step > static_cast<std::ptrdiff_t>(kNear) / 2; step /= 2)
      from += from[std::min(step / 2, end - from)] < document ? step / 2 : 0;
  }
  std::uint32_t passed = 0;
  for (std::size_t i = 0; i < kNear; ++i) passed += from[i] < document ? 1 : 0;
  return from + passed;
}

[[gnu::flatten]] void PostingCursor::count_in(std::span<const Place> documents,
                                              std::uint32_t* counts) {
  // Blocks lie far apart in memory, so those of several documents are fetched together.
  constexpr std::size_t kAhead = 32;
  std::array<const Place*, kAhead> lasts;
  const PostingList::Block* const blocks = list_.blocks().data();
  for (std::size_t count = 0; !documents.empty(); documents = documents.subspan(count)) {
    count = std::min(kAhead, documents.size());
    const Place* last = last_;
    for (std::size_t i = 0; i < count; ++i) {
      if (*last < documents[i]) {
        last = skip(last, documents[i]);
        if (*last != UINT32_MAX) {
          const PostingList::Block& facts = blocks[last - list_.lasts()];
          prefetch(facts.bytes);
          prefetch(facts.bytes + facts.size - 1);
        }
      }
      lasts[i] = last;
    }
    for (std::size_t i = 0, end = 0; i < count; i = end) {
      while (++end < count && lasts[end] == lasts[i]) {
      }
      if (std::exchange(last_, lasts[i]) != lasts[i]) decoded_ = 0;
      at_end() ? void(std::fill_n(counts, end - i, 0))
               : count_in_block(documents.subspan(i, end - i), counts);
      counts += end - i;
    }
  }
}

/// Its loops have no branch, as whether a document has the term is hard to predict.
void PostingCursor::count_in_block(std::span<const Place> documents, std::uint32_t* counts) {
  if ((decoded_ & kParsed) == 0) parse();
  if (bitmap_.empty()) return look_up(this->documents().data(), this->counts(), documents, counts);
  const auto count_each = [&](auto count_at) {
    for (const Place document : documents) {
      const auto [i, is_there] = locate_in_bitmap(document);
      *counts++ = count_at(i) & -static_cast<std::uint32_t>(is_there);
    }
  };
  if (count_pack_.is_even())
    return count_each([pack = count_pack_](std::size_t i) { return pack[i] + 1; });
  count_each([all = this->counts()](std::size_t i) { return all[i]; });
}

void PostingCursor::parse() {
  const PostingList::Block& facts = block();
  start_ = facts.start;
  size_ = facts.documents;
  ByteReader in({facts.bytes, facts.size});
  bitmap_ = {};
  if (size_ > 1 && static_cast<std::uint8_t>(*facts.bytes) == kBitmapMark) {
    require(last() - start_ < kMostBitmapBits);
    bitmap_ = in.bytes(2 + (last() - start_) / 8).substr(1);
    for (std::size_t i = 0; 8 * i + 8 < bitmap_.size(); ++i) {
      bits_before_[i + 1] = static_cast<std::uint16_t>(
          bits_before_[i] + std::popcount(load<std::uint64_t>(&bitmap_[8 * i])));
    }
  } else if (size_ > 1) {
    document_pack_ = Pack(in, facts.documents - 1U);
  }
  count_pack_ = Pack(in, facts.documents);
  decoded_ |= kParsed;
}

void PostingCursor::decode_documents() {
  if ((decoded_ & kParsed) == 0) parse();
  const auto size = static_cast<std::size_t>(size_);
  if (!bitmap_.empty()) {
    unpack_bitmap(bitmap_, start_, size, documents_);
    require(documents_[size - 1] == last());
  } else if (size > 1) {
    document_pack_.unpack_rising(documents_, start_, last());
  }
  std::fill(documents_.begin() + size_ - 1, documents_.end(), last());
  decoded_ |= kDocuments;
}

void PostingCursor::decode_counts() {
  if ((decoded_ & kParsed) == 0) parse();
  count_pack_.unpack(counts_, 1);
  decoded_ |= kCounts;
}

void PostingCursor::start_positions(std::size_t i) {
  const std::uint32_t* const all = counts();
  if ((decoded_ & kPositions) == 0) {
    later_gaps_ = list_.positions(block());
    all_gaps_ = std::accumulate(all, all + size_, std::uint64_t{0});
    gaps_end_ = summed_gaps_ = summed_documents_ = 0;
    decoded_ |= kPositions;
  }
  summed_gaps_ = std::accumulate(all + std::exchange(summed_documents_, i), all + i, summed_gaps_);
  next_gap_ = summed_gaps_;
  after_position_ = 0;
}

void PostingCursor::load_gaps() {
  require(next_gap_ < all_gaps_);
  while (next_gap_ >= gaps_end_) {
    const std::size_t size = std::min<std::uint64_t>(kBlock, all_gaps_ - gaps_end_);
    gap_pack_ = Pack(later_gaps_, size);
    gaps_end_ += size;
  }
  if (!gap_pack_.is_even()) gap_pack_.unpack(gaps_);
}

}  // namespace mrmpi::compact
