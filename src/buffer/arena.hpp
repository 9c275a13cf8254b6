#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "buffer/cells.hpp"

// The part of the map buffer's memory that isn't the table of keys:
//
//     entries ->   (room that grouping will need)   <- log
//
// An entry is a long key's bytes, a subkey or a value. The log has one item for each pair emitted,
// the first at the very end.

namespace mrmpi {

struct LogItem {
  /// Marks a `value` that is the offset of an entry.
  static constexpr std::uint32_t kInEntry = 1U << 31U;
  static constexpr std::size_t kMostInlineBytes = 3;

  /// The key's number. Grouping replaces it with the subkey's.
  std::uint32_t key;
  /// With kInEntry, the offset of the value's entry. Otherwise the value itself: a number, or a
  /// string of up to kMostInlineBytes with its size in the top byte.
  std::uint32_t value;
};

/// One call of set_subkey(). Its number is its offset in units of kAlignment.
struct SubkeyEntry {
  static constexpr std::uint32_t kAlignment = 16;

  KeyCell cell;
  /// The range of the log that was emitted under this subkey.
  std::uint32_t begin;
  std::uint32_t end;
  /// The number of the subkey before, if it has one.
  std::uint32_t previous;
};

struct Arena {
  /// What grouping needs for each subkey.
  static constexpr std::size_t kSortBytes = 16;

  char* base = nullptr;
  LogItem* log_end = nullptr;
  std::uint32_t entries_end = 0;
  std::uint32_t logged = 0;
  std::uint32_t subkeys = 0;
  std::uint32_t last_subkey = 0;

  [[nodiscard]] SubkeyEntry& subkey(std::uint32_t number) const {
    return *reinterpret_cast<SubkeyEntry*>(base + number * SubkeyEntry::kAlignment);
  }
  [[nodiscard]] PaddedView value_at(std::uint32_t offset) const {
    return {base + offset + sizeof(std::uint32_t), load<std::uint32_t>(base + offset)};
  }
  [[nodiscard]] LogItem& log(std::size_t index) const { return *(log_end - 1 - index); }

  /// Empties the arena. The old bytes stay readable until entries are added over them.
  void reset() { *this = {.base = base, .log_end = log_end}; }
  /// Copies a long key into the arena, and returns the copy's address.
  const char* add_text(PaddedView text) {
    char* const copy = base + advance(text.size());
    copy_padded(text, copy);
    return copy;
  }
  /// Stores a value's size and bytes, and returns the offset for value_at().
  std::uint32_t add_value(PaddedView bytes) {
    store(base + entries_end, static_cast<std::uint32_t>(bytes.size()));
    copy_padded<32>(bytes, base + entries_end + sizeof(std::uint32_t));
    return advance(sizeof(std::uint32_t) + bytes.size());
  }
  /// Ends the last subkey's range of the log, and starts another's. `text` may lie in the arena.
  void add_subkey(PaddedView text, std::uint32_t first_pair) {
    if (subkeys++ > 0) subkey(last_subkey).end = first_pair;
    const std::uint32_t number =
        (entries_end + SubkeyEntry::kAlignment - 1) / SubkeyEntry::kAlignment;
    SubkeyEntry& entry = subkey(number);
    entries_end = number * SubkeyEntry::kAlignment + std::uint32_t{sizeof entry};
    if (text.size() <= KeyCell::kMostBytes) {
      entry.cell = load<KeyCell>(text.data());
      entry.cell.tail = static_cast<std::uint8_t>(text.size());
    } else {
      std::memmove(base + entries_end, text.data(), text.size());
      entry.cell = long_cell(0, text.size(), false);
      place_text(entry.cell, base + advance(text.size()));
    }
    entry.begin = entry.end = first_pair;
    entry.previous = std::exchange(last_subkey, number);
  }
  std::uint32_t advance(std::size_t size) {
    return std::exchange(entries_end, entries_end + static_cast<std::uint32_t>(size));
  }

  /// The start of the room between the entries and the log.
  [[nodiscard]] char* spare() const { return base + (entries_end + 63) / 64 * 64; }
  /// The bytes in use, plus the room that grouping will need.
  [[nodiscard]] std::size_t used_bytes() const {
    return entries_end + subkeys * kSortBytes + 2 * sizeof(LogItem) * logged;
  }
};

}  // namespace mrmpi
