#include "search/word_postings.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include "compact/postings.hpp"
#include "compact/postings_writer.hpp"
#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi::search {

using compact::Chunk;

/// Sorts a shelf's postings by document, and encodes them as a job would.
class WordPostings::Merger final : private compact::EntrySink {
 public:
  Merger(WordPostings& word, compact::Layout from, std::uint64_t most_bytes)
      : word_(word), from_(from), most_bytes_(most_bytes), writer_(*this, word.layout_) {}

  /// The chunks are all those of one shelf.
  void merge(std::span<const Chunk> chunks) {
    const bool has_positions = word_.layout_.has_positions;
    const compact::DocumentNumber shelf = from_.shelf_start(chunks[0].first);
    std::size_t sum_at = kLeastSummed;
    for (const Chunk& chunk : chunks) {
      for_each_posting(chunk, from_, has_positions, [&](const compact::Posting& posting) {
        const std::uint64_t place = (posting.document - shelf) << 32U;
        if (!has_positions) items_.push_back(place | posting.count);
        for (const std::uint32_t position : posting.positions) items_.push_back(place | position);
      });
      if (!has_positions && items_.size() >= sum_at) sum_at = std::max(sum_at, 2 * sum_counts());
      check_memory();
    }
    sort();
    for (const std::uint64_t item : items_) {
      const auto number = static_cast<std::uint32_t>(item);
      has_positions ? writer_.add_position(shelf + (item >> 32U), 0, number)
                    : writer_.add_count(shelf + (item >> 32U), 0, number);
    }
    writer_.end_chunk();
    items_.clear();
  }

 private:
  static constexpr std::size_t kLeastSummed = 1U << 20U;

  void sort() { sorter_(items_.data(), items_.size(), hwy::SortAscending()); }

  /// Leaves one item for each document, and returns their number.
  std::size_t sum_counts() {
    sort();
    std::size_t last = 0;
    for (const std::uint64_t item : std::span(items_).subspan(1)) {
      (item ^ items_[last]) >> 32U == 0 ? items_[last] += item & UINT32_MAX : items_[++last] = item;
    }
    items_.resize(last + 1);
    return items_.size();
  }

  void check_memory() const {
    if (word_.merged_bytes_ + sizeof items_[0] * items_.size() <= most_bytes_) return;
    throw Error(
        "the query's prefixes and spellings match too much to hold in memory; make the "
        "prefixes longer");
  }

  void append(std::string_view bytes) override { body_.append(bytes); }
  void end_body() override { entry_.bodies[entry_.body_count++].unverified = keep(body_.view()); }
  void end_entry(std::string_view /*key*/, std::string_view head) override {
    entry_.head = keep(head);
    word_.chunks_.emplace_back(std::exchange(entry_, {}), word_.layout_, UINT64_MAX);
  }
  PaddedView keep(std::string_view bytes) {
    word_.merged_bytes_ += bytes.size() + 2 * kPadding;
    const PaddedView kept = word_.merged_.emplace_back(bytes).view();
    body_.clear();
    return kept;
  }

  WordPostings& word_;
  compact::Layout from_;
  std::uint64_t most_bytes_;
  compact::PostingsWriter writer_;
  /// A place in the high half, and a count or a position in the low one.
  std::vector<std::uint64_t> items_;
  hwy::Sorter sorter_;
  PaddedString body_;
  compact::Entry entry_;
};

WordPostings::WordPostings(std::vector<Chunk> chunks, compact::Layout layout, bool needs_positions,
                           std::uint64_t most_bytes)
    : layout_(layout) {
  const auto overlap = [](const Chunk& a, const Chunk& b) { return a.last >= b.first; };
  if (std::ranges::adjacent_find(chunks, overlap) == chunks.end()) {
    chunks_ = std::move(chunks);
  } else {
    layout_.has_positions = needs_positions;
    std::ranges::sort(chunks, {}, &Chunk::first);
    Merger merger(*this, layout, most_bytes);
    for (auto first = chunks.begin(), end = first; first != chunks.end(); first = end) {
      end = std::ranges::lower_bound(chunks, layout.shelf_start(first->first) + layout.shelf_size(),
                                     {}, &Chunk::first);
      merger.merge({first, end});
    }
  }
  for (const Chunk& chunk : chunks_) documents_ += chunk.documents;
}

std::uint64_t WordPostings::memory_bytes() const {
  return sizeof *this + std::span(chunks_).size_bytes() + merged_bytes_ +
         (list_ ? list_->blocks().size_bytes() : 0);
}

SharedList WordPostings::on_shelf(compact::DocumentNumber first) {
  if (list_ && shelf_ == first) return list_;
  const auto from = [&](compact::DocumentNumber document) {
    return std::ranges::lower_bound(chunks_, document, {}, &Chunk::first);
  };
  list_ = std::make_shared<compact::PostingList>(
      std::span(from(first), from(first + layout_.shelf_size())), layout_);
  shelf_ = first;
  return list_;
}

}  // namespace mrmpi::search
