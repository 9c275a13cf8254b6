#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>

#include "base/region.hpp"
#include "mrmpi/detail/padded.hpp"

namespace mrmpi {

/// Up to kBytes - 1 bytes, then zeros, and their count in the last byte: copied and compared as a
/// few numbers.
template <std::size_t kBytes>
class FixedText {
 public:
  static constexpr std::size_t kCapacity = kBytes - 1;

  FixedText() = default;
  /// Takes the first kCapacity bytes.
  explicit FixedText(PaddedView text) {
    const std::size_t size = std::min(text.size(), kCapacity);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      parts_[i] =
          load<std::uint64_t>(text.data() + 8 * i) & leading_ones<std::uint64_t>(size, 8 * i);
    }
    parts_.back() |= std::uint64_t{size} << 56;
  }

  [[nodiscard]] const char* data() const { return reinterpret_cast<const char*>(parts_.data()); }
  [[nodiscard]] std::size_t size() const { return parts_.back() >> 56; }
  /// Only the high bits of the result are well mixed.
  [[nodiscard]] std::uint64_t hash() const {
    constexpr std::array<std::uint64_t, 4> kFactors = {0x9e3779b97f4a7c15, 0xc2b2ae3d27d4eb4f,
                                                       0xd6e8feb86659fd93, 0xa0761d6478bd642f};
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < parts_.size(); ++i) sum += parts_[i] * kFactors[i];
    return sum;
  }
  bool operator==(const FixedText& other) const {
    std::uint64_t difference = 0;
    for (std::size_t i = 0; i < parts_.size(); ++i) difference |= parts_[i] ^ other.parts_[i];
    return difference == 0;
  }

 private:
  std::array<std::uint64_t, kBytes / 8> parts_{};
};

using TinyText = FixedText<16>;
using ShortText = FixedText<32>;

/// Caches the results of a function of short texts, which mustn't be empty. A key is looked for in
/// its home slot and the one beside it. A new key takes its home slot and moves the occupant beside
/// it. The table starts small, and is replaced by a larger, empty one after many misses.
template <class Key, class Value>
class Memo {
 public:
  explicit Memo(std::uint64_t memory_bytes)
      : most_slots_(
            std::bit_floor(std::clamp<std::uint64_t>(memory_bytes / sizeof(Slot), 2, kMostSlots))) {
    start_over(kFirstSlots);
  }

  void prefetch(const Key& key) const { mrmpi::prefetch(&slots_[key.hash() >> shift_]); }

  template <class Compute>
  Value get(const Key& key, Compute compute) {
    const std::size_t home = key.hash() >> shift_;
    Slot& slot = slots_[home];
    if (slot.key == key) [[likely]] {
      return slot.value;
    }
    Slot& second = slots_[home ^ 1U];
    if (second.key == key) {
      std::swap(slot, second);
      return slot.value;
    }
    const Value value = compute();
    if (slot.key.size() > 0) second = slot;
    slot = {key, value};
    if (++misses_ > slots_.size() / 2 && slots_.size() < most_slots_)
      start_over(kGrowth * slots_.size());
    return value;
  }

 private:
  static constexpr std::size_t kFirstSlots = 1 << 11;
  static constexpr std::size_t kGrowth = 16;
  static constexpr std::size_t kMostSlots = 1 << 19;

  /// A slot whose bytes are all zero is empty.
  struct alignas(2 * sizeof(Key)) Slot {
    Key key;
    Value value;
  };

  void start_over(std::size_t slots) {
    slots = std::min(slots, most_slots_);
    memory_.reset();
    memory_ = std::make_unique<Region>(slots * sizeof(Slot));
    slots_ = {reinterpret_cast<Slot*>(memory_->data()), slots};
    shift_ = 64 - std::countr_zero(slots);
    misses_ = 0;
  }

  std::size_t most_slots_;
  std::unique_ptr<Region> memory_;
  std::span<Slot> slots_;
  int shift_ = 0;
  std::size_t misses_ = 0;
};

}  // namespace mrmpi
