#pragma once

#include <span>

#include "compact/posting_cursor.hpp"

namespace mrmpi::compact {

/// Occurrences of a term in a document. With positions, a document that has many takes several.
struct Posting {
  DocumentNumber document = 0;
  std::uint32_t count = 0;
  /// `count` of them, from 0; or none if they weren't asked for.
  std::span<const std::uint32_t> positions{};
};

/// Calls use(Posting) for all of a chunk, in order.
template <class Use>
void for_each_posting(const Chunk& chunk, Layout layout, bool with_positions, Use use) {
  const PostingList list({&chunk, 1}, layout);
  const DocumentNumber shelf = layout.shelf_start(chunk.first);
  Numbers positions;
  for (PostingCursor cursor(list); !cursor.at_end(); cursor.next_block()) {
    const std::span<const Place> documents = cursor.documents();
    const std::uint32_t* const counts = cursor.counts();
    for (std::size_t i = 0; i < documents.size(); ++i) {
      if (!with_positions) {
        use(Posting{shelf + documents[i], counts[i]});
        continue;
      }
      cursor.start_positions(i);
      for (std::uint32_t left = counts[i]; left > 0;) {
        const std::uint32_t count = std::min<std::uint32_t>(left, kBlock);
        for (std::uint32_t j = 0; j < count; ++j) positions[j] = cursor.next_position();
        use(Posting{shelf + documents[i], count, {positions.data(), count}});
        left -= count;
      }
    }
  }
}

}  // namespace mrmpi::compact
