#include "compact/posting_list.hpp"

#include <tuple>

#include "compact/packing.hpp"

namespace mrmpi::compact {

Chunk::Chunk(const Entry& entry, Layout layout, DocumentNumber index_size) {
  ByteReader head(entry.head);
  documents = head.varint();
  first = head.varint();
  last = first + (documents > 1 ? head.varint() : 0);
  peak = head.fixed<Peak>();
  require(documents > 0 && documents <= kBlock * kBlock && first <= last && last < index_size &&
          layout.shelf_start(first) == layout.shelf_start(last));
  if (entry.body_count == 0) {
    blocks.unverified = head.string();
    positions.unverified = head.rest();
    return;
  }
  blocks = entry.body(layout.has_positions ? 1 : 0);
  if (layout.has_positions) positions = entry.body(0);
}

PostingList::PostingList(std::span<const Chunk> chunks, Layout layout)
    : chunks_(chunks), has_verified_positions_(chunks.size()) {
  for (const Chunk& chunk : chunks) documents_ += chunk.documents;
  blocks_.reserve(documents_ / kBlock + chunks.size());
  lasts_.reserve(blocks_.capacity() + kSentinels);
  for (const Chunk& chunk : chunks) add(chunk, layout);
  lasts_.resize(lasts_.size() + kSentinels, UINT32_MAX);
}

void PostingList::add(const Chunk& chunk, Layout layout) {
  const std::size_t count = (chunk.documents + kBlock - 1) / kBlock;
  const auto last = static_cast<Place>(chunk.last % layout.shelf_size());
  auto start = static_cast<Place>(chunk.first % layout.shelf_size());
  require(lasts_.empty() || lasts_.back() < start);
  peak_.add(chunk.peak);

  ByteReader in(chunk.blocks.verified());
  Numbers spans;
  Numbers sizes;
  Numbers position_sizes;
  Numbers counts;
  Numbers sparsities;
  std::fill_n(position_sizes.begin(), count, 0);
  if (count > 1) {
    for (Numbers* skips : {&spans, &sizes, &position_sizes, &counts, &sparsities}) {
      if (skips != &position_sizes || layout.has_positions) Pack(in, count).unpack(*skips);
    }
  } else {
    spans[0] = last - start + 1;
    sizes[0] = static_cast<std::uint32_t>(in.rest().size());
    counts[0] = chunk.peak.count;
    sparsities[0] = chunk.peak.sparsity;
  }

  std::uint32_t position_offset = 0;
  for (std::size_t i = 0; i < count; ++i) {
    require(spans[i] > 0 && spans[i] <= last + 1 - start);
    blocks_.push_back(
        {.bytes = in.bytes(sizes[i]).data(),
         .size = sizes[i],
         .start = start,
         .position_offset = position_offset,
         .chunk = static_cast<std::uint32_t>(&chunk - chunks_.data()),
         .documents = static_cast<std::uint16_t>(std::min(kBlock, chunk.documents - i * kBlock)),
         .peak = {static_cast<std::uint8_t>(counts[i]), static_cast<std::uint8_t>(sparsities[i])}});
    start += spans[i];
    position_offset += position_sizes[i];
    lasts_.push_back(start - 1);
  }
}

ByteReader PostingList::positions(const Block& block) const {
  const Body& body = chunks_[block.chunk].positions;
  if (!has_verified_positions_[block.chunk]) {
    std::ignore = body.verified();
    has_verified_positions_[block.chunk] = true;
  }
  ByteReader in(body.unverified);
  in.bytes(block.position_offset);
  return in;
}

}  // namespace mrmpi::compact
