#pragma once

#include <array>
#include <concepts>
#include <cstdint>

#include "mrmpi/detail/padded.hpp"

namespace mrmpi {

/// A key in 32 bytes, so that the engine can hash and compare it with no loop or branch.
struct KeyCell {
  static constexpr std::size_t kMostBytes = 31;
  /// Set in `tail` if the key is longer. The engine then keeps its bytes elsewhere.
  static constexpr unsigned kLong = 32;
  /// Set in `tail` if the key is for the side table.
  static constexpr unsigned kSide = 64;

  std::array<char, kMostBytes> bytes;
  /// How many of `bytes` count, and the flags above.
  std::uint8_t tail;
};

/// Where emit() puts pairs. It fills a small array inline, and calls the engine when that is full.
class PairBatch {
 public:
  static constexpr std::uint32_t kMostPairs = 256;

  PairBatch() = default;
  PairBatch(const PairBatch&) = delete;
  PairBatch& operator=(const PairBatch&) = delete;

  /// Adds a pair. `value` is a number, or what stage_value() returned.
  void add(PaddedView key, std::uint64_t value, bool is_side = false) {
    add_pair(key, value, is_side,
             [&](KeyCell& cell) { std::memcpy(&cell, key.data(), sizeof cell); });
  }
  /// Slower, for a key that isn't padded.
  void add(std::string_view key, std::uint64_t value) {
    add_pair(key, value, false,
             [&](KeyCell& cell) { std::copy_n(key.data(), key.size(), cell.bytes.data()); });
  }

  /// Stores a value's bytes, and returns the handle to pass to the next add(). `append` must add
  /// the bytes to the end of the buffer that it is given.
  template <std::invocable<PaddedString&> Append>
  std::uint64_t stage_value(Append append) {
    const std::size_t start = staged_.size();
    append(staged_);
    if (const std::size_t size = staged_.size() - start; size > value_limit_) [[unlikely]] {
      staged_.resize(start);
      refuse({staged_.view().data() + start, size}, value_limit_, "value");
    }
    return staged_since(start);
  }
  std::uint64_t stage_value(std::string_view bytes) { return stage(bytes, value_limit_, "value"); }

  /// The subkey holds for the pairs that follow.
  virtual void set_subkey(std::string_view subkey) = 0;
  /// Hands the waiting pairs to the engine.
  virtual void settle() = 0;

 protected:
  /// Where bytes wait in staged_: the offset in the high half and the size in the low one.
  using Staged = std::uint64_t;

  ~PairBatch() = default;

  /// Fills the next pair's cell for a long key.
  virtual void stage_key(std::string_view key, bool is_side) = 0;
  /// Throws the Error for a key, subkey or value that is too long.
  virtual void refuse(std::string_view bytes, std::uint64_t limit, const char* what) = 0;

  Staged stage(std::string_view bytes, std::uint64_t limit, const char* what) {
    if (bytes.size() > limit) [[unlikely]] {
      refuse(bytes, limit, what);
    }
    const std::size_t start = staged_.size();
    staged_.append(bytes);
    return staged_since(start);
  }

  /// What follows a short key's bytes in its cell is arbitrary.
  alignas(64) std::array<KeyCell, kMostPairs> keys_{};
  std::array<std::uint64_t, kMostPairs> values_{};
  std::uint32_t count_ = 0;
  /// settle() is called once `count_` has reached this.
  std::uint32_t full_count_ = kMostPairs;
  std::uint64_t side_pairs_ = 0;
  PaddedString staged_;
  std::uint64_t value_limit_ = 0;

 private:
  static constexpr std::size_t kMostStaged = 32 * 1024;

  template <class Copy>
  void add_pair(std::string_view key, std::uint64_t value, bool is_side, Copy copy) {
    const std::uint32_t i = count_;
    values_[i] = value;
    if (key.size() <= KeyCell::kMostBytes) [[likely]] {
      copy(keys_[i]);
      keys_[i].tail = static_cast<std::uint8_t>(key.size() | (is_side ? KeyCell::kSide : 0));
    } else {
      stage_key(key, is_side);
    }
    if (is_side) ++side_pairs_;
    if ((count_ = i + 1) >= full_count_) [[unlikely]] {
      settle();
    }
  }

  /// Returns the handle of the bytes from `start` on. If many bytes wait, the next pair ends the
  /// batch.
  Staged staged_since(std::size_t start) {
    if (staged_.size() > kMostStaged) full_count_ = 0;
    return Staged{start} << 32U | (staged_.size() - start);
  }
};

}  // namespace mrmpi
