#include "compact/posting_cursor.hpp"

#include <numeric>
#include <utility>

#include "compact/postings_writer.hpp"

namespace mrmpi::compact {

void PostingCursor::skip_to(Place document) {
  constexpr std::size_t kNear = PostingList::kSentinels;
  decoded_ = 0;
  if (last_[kNear - 1] < document) {
    const Place* const end = list_.lasts() + list_.blocks().size();
    std::ptrdiff_t step = kNear;
    for (; step < end - last_ && last_[step] < document; step *= 2) last_ += step;
    last_ = std::lower_bound(last_, last_ + std::min(step, end - last_), document);
    return;
  }
  std::size_t passed = 0;
  for (std::size_t i = 0; i < kNear; ++i) passed += last_[i] < document ? 1 : 0;
  last_ += passed;
}

void PostingCursor::parse() {
  const PostingList::Block& facts = block();
  start_ = facts.start;
  size_ = facts.documents;
  ByteReader in({facts.bytes, facts.size});
  bitmap_ = {};
  if (size_ > 1 && static_cast<std::uint8_t>(*facts.bytes) == kBitmapMark) {
    bitmap_ = in.bytes(2 + (last() - start_) / 8).substr(1);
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
