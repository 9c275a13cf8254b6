#include "runs/merger.hpp"

namespace mrmpi {

Merger::Merger(std::vector<Cursor> cursors, const Place& start)
    : cursors_(std::move(cursors)), losers_(cursors_.size()) {
  start_position_ = position();
  if (cursors_.empty()) return;
  winner_ = play(1, PaddedString(start.key).view(), PaddedString(start.subkey).view());
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
Merger::Entry Merger::play(std::size_t node, PaddedView start_key, PaddedView start_subkey) {
  if (node < cursors_.size()) {
    losers_[node] = play(2 * node, start_key, start_subkey);
    return match(play(2 * node + 1, start_key, start_subkey), losers_[node]);
  }
  const std::size_t index = node - cursors_.size();
  Cursor& cursor = cursors_[index];
  if (!cursor.next()) return kExhausted << kIndexBits | index;
  // A first record may share more with the start than with the record that it was coded against.
  std::size_t base = 0;
  for (const auto& [text, start] :
       {std::pair(cursor.key(), start_key), std::pair(cursor.subkey(), start_subkey)}) {
    const std::size_t shared = text.shared + common_prefix(text.rest, start.substr(text.shared));
    if (shared < text.size()) return entry_for(base + shared, text.from(shared)[0], index);
    base = text.size() + 1;
  }
  return index;
}

std::uint64_t Merger::position() const {
  std::uint64_t sum = 0;
  for (const Cursor& cursor : cursors_) sum += cursor.offset();
  return sum - start_position_;
}

}  // namespace mrmpi
