#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "buffer/cells.hpp"

// The part of a KeyTable's search that every pair goes through. It uses vector instructions, and
// takes no branch on the data.

namespace mrmpi {

/// What a KeyTable holds, by key number unless said otherwise.
struct KeyArrays {
  KeyCell* cells;
  /// By hash: a key's number, or 0. A key whose home slot is taken has the next that is free.
  std::uint32_t* slots;
  std::uint64_t slot_count;
  std::uint64_t* totals;
};

/// What guess_numbers() finds for each key of a batch: its home slot, and the number in that slot.
struct Guesses {
  std::array<std::uint32_t, PairBatch::kMostPairs> homes;
  std::array<std::uint32_t, PairBatch::kMostPairs> numbers;
  /// The places of the wrong guesses.
  std::array<std::uint32_t, PairBatch::kMostPairs> wrong;
};

/// Zeroes what follows each key in its cell, and guesses that it is the key in its home slot.
/// Returns how many guesses were wrong, as those for long keys always are. `keys` is aligned to 32
/// bytes.
std::size_t guess_numbers(std::span<KeyCell> keys, const KeyArrays& table, Guesses& guesses);

}  // namespace mrmpi
