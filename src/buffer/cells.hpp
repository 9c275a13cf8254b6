#pragma once

#include <array>
#include <cstdint>

#include "mrmpi/detail/pair_batch.hpp"

// How the map buffer holds a key or subkey. A cell is read as four words:
//
//     short   its bytes, then zeros                                   tail = its size
//     long    its hash | its size | the distance to its bytes | 0     tail = kLong + 16
//
// A key of the side table also has kSide in its tail. The low bits of the tail are thus how many of
// the cell's bytes identify the key. Two short keys are equal if those bytes and the tails are; for
// two long ones that is only likely.

namespace mrmpi {

using CellWords = std::array<std::uint64_t, 4>;
static_assert(sizeof(CellWords) == sizeof(KeyCell));

inline bool is_long(const KeyCell& cell) { return (cell.tail & KeyCell::kLong) != 0; }

/// The cell of a long key that has no place yet.
inline KeyCell long_cell(std::uint64_t hash, std::size_t size, bool is_side) {
  const std::uint64_t tail = KeyCell::kLong + 16 + (is_side ? KeyCell::kSide : 0);
  return std::bit_cast<KeyCell>(CellWords{hash, size, 0, tail << 56U});
}

/// Points a long key's cell at its `text`. The cell stores their distance, so both must be in one
/// allocation, and the cell must not move afterwards.
inline void place_text(KeyCell& cell, const char* text) {
  store(&cell.bytes[16], text - reinterpret_cast<const char*>(&cell));
}

/// Returns the key that a cell holds or points to. kPadding readable bytes must follow the cell. It
/// takes no branch, since long and short keys alternate at random.
inline PaddedView text_of(const KeyCell& cell) {
  const std::int64_t if_long = -static_cast<std::int64_t>(is_long(cell));
  const std::int64_t short_size = cell.tail & KeyCell::kMostBytes;
  const std::int64_t size =
      short_size ^ ((short_size ^ load<std::int64_t>(&cell.bytes[8])) & if_long);
  return {reinterpret_cast<const char*>(&cell) + (load<std::int64_t>(&cell.bytes[16]) & if_long),
          static_cast<std::size_t>(size)};
}

}  // namespace mrmpi
