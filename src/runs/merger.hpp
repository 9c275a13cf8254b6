#pragma once

#include <cstdint>
#include <vector>

#include "runs/cursor.hpp"

namespace mrmpi {

/// Merges cursors by key, then subkey, then their own order.
///
/// It is a tree of losers with offset-value codes. Think of a record's sort text as its key, an end
/// mark and its subkey. A code says where that text first differs from an earlier record's, and by
/// which byte. Codes against the same record order as the records do, so most matches are one
/// comparison of numbers, and a long common prefix is never read again. A match needs only bytes
/// that lie in the two records, so no key is put together until it has won.
class Merger {
 public:
  /// The first record counts as following `start`, which the cursors were made with.
  Merger(std::vector<Cursor> cursors, const Place& start);

  [[nodiscard]] bool done() const { return code_of(winner_) == kExhausted; }
  [[nodiscard]] const Cursor& top() const { return cursors_[index_of(winner_)]; }
  /// Whether top() has the same key and subkey as the record before it.
  [[nodiscard]] bool repeats() const { return code_of(winner_) == kEqual; }
  /// Unless repeats(): how many bytes of its sort text top() shares with the record before it.
  [[nodiscard]] std::size_t shared() const { return offset_of(winner_); }

  void pop() {
    const std::size_t index = index_of(winner_);
    Entry entry = advance(index);
    for (std::size_t node = (cursors_.size() + index) / 2; node > 0; node /= 2) {
      entry = match(entry, losers_[node]);
    }
    winner_ = entry;
  }

  /// The bytes of all cursors that have been passed.
  [[nodiscard]] std::uint64_t position() const;

 private:
  /// From the top: the complement of the offset (32 bits), the byte (8), the cursor's index (24).
  using Entry = std::uint64_t;
  static constexpr unsigned kIndexBits = 24;
  static constexpr std::uint64_t kEqual = 0;
  static constexpr std::uint64_t kExhausted = UINT64_MAX >> kIndexBits;
  static constexpr std::uint64_t kLastOffset = UINT32_MAX - 1;

  static std::uint64_t code_of(Entry entry) { return entry >> kIndexBits; }
  static std::size_t index_of(Entry entry) { return entry & ((1U << kIndexBits) - 1); }
  static std::size_t offset_of(Entry entry) { return kLastOffset - (entry >> 32U); }
  static Entry entry_for(std::size_t offset, char byte, std::size_t index) {
    return (kLastOffset - offset) << 32U | Entry{static_cast<std::uint8_t>(byte)} << kIndexBits |
           index;
  }

  Entry advance(std::size_t index) {
    Cursor& cursor = cursors_[index];
    if (!cursor.next()) [[unlikely]] {
      return kExhausted << kIndexBits | index;
    }
    const Suffix& key = cursor.key();
    if (!key.rest.empty()) return entry_for(key.shared, key.rest[0], index);
    const Suffix& subkey = cursor.subkey();
    if (subkey.rest.empty()) return index;
    return entry_for(key.shared + 1 + subkey.shared, subkey.rest[0], index);
  }

  /// Returns the winner, and leaves the loser in `waiting` with a code against the winner.
  Entry match(Entry entry, Entry& waiting) const {
    // Compilers turn std::min into a branch here, which would go wrong half the time.
    const Entry differences = entry ^ waiting;
    const Entry low = waiting ^ (differences & -static_cast<Entry>(entry < waiting));
    waiting = low ^ differences;
    if (code_of(differences) == 0 && code_of(low) != kEqual && code_of(low) != kExhausted) {
      return break_tie(low, waiting);
    }
    return low;
  }

  Entry break_tie(Entry first, Entry& second) const {
    const std::size_t a = index_of(first);
    const std::size_t b = index_of(second);
    const std::size_t key_size = cursors_[a].key().size();
    std::size_t base = offset_of(first) + 1;
    PaddedView text_a;
    PaddedView text_b;
    std::size_t shared = 0;
    if (base <= key_size) {
      text_a = cursors_[a].key().from(base);
      text_b = cursors_[b].key().from(base);
      shared = common_prefix(text_a, text_b);
    }
    if (shared == text_a.size() && shared == text_b.size()) {
      base = std::max(base, key_size + 1);
      text_a = cursors_[a].subkey().from(base - key_size - 1);
      text_b = cursors_[b].subkey().from(base - key_size - 1);
      shared = common_prefix(text_a, text_b);
      if (shared == text_a.size() && shared == text_b.size()) {
        second = b;
        return first;
      }
    }
    const auto symbol = [shared](PaddedView text) {
      const int byte = static_cast<std::uint8_t>(*(text.data() + shared));
      return shared < text.size() ? byte : -1;
    };
    const int symbol_a = symbol(text_a);
    const int symbol_b = symbol(text_b);
    const Entry winner = symbol_a < symbol_b ? first : second;
    second = entry_for(base + shared, static_cast<char>(std::max(symbol_a, symbol_b)),
                       a ^ b ^ index_of(winner));
    return winner;
  }

  Entry play(std::size_t node, PaddedView start_key, PaddedView start_subkey);

  std::vector<Cursor> cursors_;
  std::vector<Entry> losers_;
  Entry winner_ = kExhausted << kIndexBits;
  std::uint64_t start_position_ = 0;
};

}  // namespace mrmpi
