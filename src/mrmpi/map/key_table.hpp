#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "mrmpi/base/region.hpp"
#include "mrmpi/map/arena.hpp"

namespace mrmpi {

/// A pair that waits to be looked up.
struct PendingPair {
  static constexpr std::size_t kShortKey = 32;

  /// A short key and whatever followed it; or a long key's hash, and zeros.
  alignas(16) std::array<std::uint64_t, kShortKey / 8> start;
  std::uint64_t value;
  EntryHead head;
  /// Where a long key is, in the bytes that come with the batch.
  std::uint32_t long_key_at;
};

/// Finds the entry of each key in an Arena, and adds those that are new.
///
/// It works on a batch in passes, each of which fetches the memory that the next one needs. The
/// passes that see every pair don't branch on the data; they leave the few pairs that they can't
/// settle to a last, general one.
class KeyTable {
 public:
  static constexpr std::size_t kMostPairs = 128;

  struct Found {
    /// For each pair.
    std::span<const std::uint32_t> entries;
    /// The pairs whose keys were new. Their entries' numbers are 0.
    std::span<const std::uint32_t> firsts;
  };

  explicit KeyTable(std::size_t bytes);

  [[nodiscard]] std::size_t bytes() const { return memory_.size(); }
  [[nodiscard]] std::size_t most_keys() const { return buckets_.size() * kSlots / 2; }
  void clear();

  /// The table and the arena must have room. The result lasts until the next call.
  Found intern(std::span<const PendingPair> pairs, const char* long_keys, Arena& arena);

 private:
  static constexpr std::size_t kSlots = 6;

  /// Slots fill from the first, and a full bucket overflows into the next.
  struct alignas(32) Bucket {
    /// A byte for each slot: the key's tag, or 0 if it is free.
    std::uint64_t tags;
    std::array<std::uint32_t, kSlots> entries;
  };
  /// What a key's hash yields.
  struct Home {
    std::uint32_t bucket;
    std::uint32_t tag;
  };

  void find_homes(std::span<const PendingPair> pairs);
  void guess_entries(std::size_t count, const char* base);
  std::span<const std::uint32_t> check_guesses(std::span<const PendingPair> pairs,
                                               const char* base);
  /// Returns whether the key was new.
  bool find_or_add(const PendingPair& pair, PaddedView key, Home home, Arena& arena,
                   std::uint32_t& entry);

  Region memory_;
  std::span<Bucket> buckets_;
  std::array<Home, kMostPairs> homes_{};
  std::array<std::uint32_t, kMostPairs> entries_{};
  std::array<std::uint32_t, kMostPairs> unsettled_{};
};

}  // namespace mrmpi
