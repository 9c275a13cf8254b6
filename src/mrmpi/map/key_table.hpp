#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "mrmpi/base/region.hpp"
#include "mrmpi/map/arena.hpp"
#include "mrmpi/runs/format.hpp"

namespace mrmpi {

/// A pair that waits to be looked up.
struct PendingPair {
  static constexpr std::size_t kShortKey = 32;

  /// A short key and whatever followed it. For a long one, start[0] is its offset in the bytes that
  /// come with the batch.
  alignas(16) std::array<std::uint64_t, kShortKey / 8> start;
  std::uint64_t value;
  EntryHead head;
  std::uint32_t hash;
};

/// Pairs to look up together, which hides the cache misses.
struct PairBatch {
  static constexpr std::size_t kMostPairs = 256;

  std::span<PendingPair> pairs;
  const char* long_keys;
};

/// Finds the entry of each key in an Arena, and adds those that are new.
///
/// It is open addressing. A slot is a 32-bit hash above an entry's offset, and belongs at the index
/// that the hash starts with.
class KeyTable {
 public:
  /// It grows to at most `most_bytes`.
  explicit KeyTable(std::size_t most_bytes);

  [[nodiscard]] std::size_t most_bytes() const { return memory_.size(); }
  /// Grows if need be, for which it borrows the room that the arena keeps for sorting. False if it
  /// can't take `more` keys.
  bool make_room(const Arena& arena, std::size_t more);
  void clear();

  // Each takes in a batch, and returns the entries that it added. The arena must have room.
  using Added = std::span<const std::uint32_t>;
  /// Logs each pair, whose value must be a LogItem's, and counts it in its entry.
  Added log(PairBatch batch, Arena& arena);
  /// Adds each value to its entry's number.
  Added sum(PairBatch batch, Arena& arena);
  /// Folds each value into its entry's number.
  Added fold(PairBatch batch, Arena& arena, const NumberCombiner& combine);

 private:
  void hash(PairBatch batch, const Arena& arena) const;
  template <class Use>
  Added intern(PairBatch batch, Arena& arena, Use use);

  Region memory_;
  std::span<std::uint64_t> slots_;
  std::array<std::uint32_t, PairBatch::kMostPairs> added_{};
};

}  // namespace mrmpi
