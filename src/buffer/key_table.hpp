#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "buffer/arena.hpp"
#include "buffer/key_guesses.hpp"

namespace mrmpi {

/// Numbers a run's distinct keys from 1 up, and holds their cells and a few facts in arrays.
///
/// Most keys are found by guess_numbers(), and most new ones are added with no branch either. Only
/// long keys, and those whose home slot another has taken, get a general search.
class KeyTable {
 public:
  static constexpr std::size_t kSlotsPerKey = 4;
  static constexpr std::size_t kLentBytesPerKey = kSlotsPerKey * sizeof(std::uint32_t);
  static constexpr std::size_t kBytesPerKey =
      sizeof(KeyCell) + kLentBytesPerKey + sizeof(std::uint64_t) + 2 * sizeof(std::uint32_t);

  /// Gives the bytes of the long key at a place in the batch.
  using LongKeys = std::function<PaddedView(std::size_t)>;

  /// `memory` is zeroed and aligned to 64 bytes. It has kBytesPerKey for each of `capacity` keys,
  /// a multiple of 16, and is in the same allocation as the arena.
  KeyTable(char* memory, std::size_t capacity);

  [[nodiscard]] bool empty() const { return end_ == 1; }
  [[nodiscard]] bool has_room(std::size_t keys) const { return end_ + keys < limit(); }
  /// The number that the next new key gets.
  [[nodiscard]] std::uint32_t end() const { return end_; }
  void clear();
  /// Has it hold at most `keys` keys, a multiple of 16 up to its capacity, and keeps those that it
  /// has. It touches only the memory that so many need.
  void set_limit(std::size_t keys);

  /// Returns each key's number, valid until the next call. `keys` is as guess_numbers() takes it.
  /// The table and the arena must have room for them all.
  std::span<const std::uint32_t> intern(std::span<KeyCell> keys, const LongKeys& long_keys,
                                        Arena& arena);

  // Arrays by number.
  [[nodiscard]] const KeyCell* cells() const { return arrays_.cells; }
  [[nodiscard]] std::uint32_t* partitions() const { return partitions_; }
  /// Each key's combined value, or its number of pairs. Both start at 0 and share their memory, so
  /// a run may use only one of them.
  [[nodiscard]] std::uint64_t* totals() const { return arrays_.totals; }
  [[nodiscard]] std::uint32_t* counts() const { return reinterpret_cast<std::uint32_t*>(totals()); }
  /// Lends the hash slots as room for sorting: kLentBytesPerKey for each key. No key can be looked
  /// up from then until clear().
  [[nodiscard]] void* lend_slots() const { return arrays_.slots; }

 private:
  /// Places in the batch.
  using Places = std::span<const std::uint32_t>;

  [[nodiscard]] std::size_t limit() const { return arrays_.slot_count / kSlotsPerKey; }
  void clear_slots();
  void take(std::uint32_t& slot, std::uint32_t key) {
    slot = key;
    taken_slots_[key] = static_cast<std::uint32_t>(&slot - arrays_.slots);
  }
  Places add_at_home(std::span<const KeyCell> keys, Places missed);
  /// The slot of the key that `matches(cell)`, or else the free one where that belongs.
  template <class Matches>
  std::uint32_t& find_slot(std::size_t home, Matches matches) const;
  [[nodiscard]] std::size_t slot_after(std::size_t at) const {
    return at + 1 < arrays_.slot_count ? at + 1 : 0;
  }

  KeyArrays arrays_{};
  std::uint32_t* partitions_;
  /// By number: the slot that each key has taken.
  std::uint32_t* taken_slots_;
  std::uint32_t end_ = 1;

  Guesses guesses_{};
};

}  // namespace mrmpi
