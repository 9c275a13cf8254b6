#include "buffer/key_guesses.hpp"

#include "base/hash.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "buffer/key_guesses.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mrmpi::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using WordTag = hn::CappedTag<std::uint64_t, 4>;

/// By a cell's number of bytes: ones where those are, and at its tail.
alignas(64) constexpr auto kMasks = [] {
  std::array<CellWords, KeyCell::kMostBytes + 1> masks{};
  for (std::size_t size = 0; size < masks.size(); ++size) {
    for (std::size_t byte = 0; byte < sizeof(KeyCell); ++byte) {
      if (byte < size || byte == KeyCell::kMostBytes)
        masks[size][byte / 8] |= 0xffULL << byte % 8 * 8;
    }
  }
  return masks;
}();

HWY_INLINE hn::Vec<WordTag> words_at(const void* cell, std::size_t word) {
  return hn::Load(WordTag(), static_cast<const std::uint64_t*>(cell) + word);
}

HWY_INLINE std::uint64_t clean_and_hash(KeyCell& key) {
  const WordTag tag;
  const CellWords& mask = kMasks[key.tail & KeyCell::kMostBytes];
  for (std::size_t i = 0; i < mask.size(); i += hn::Lanes(tag)) {
    hn::Store(hn::And(words_at(&key, i), words_at(&mask, i)), tag,
              reinterpret_cast<std::uint64_t*>(&key) + i);
  }
#if HWY_TARGET == HWY_SCALAR
  return hash_bytes({key.bytes.data(), sizeof key});
#else
  // The sum of the words, and of the products of their halves as in the NH hash. That is linear in
  // each half, so keys that count up would crowd together without the last step.
  alignas(32) static constexpr CellWords kSeeds = {0xb492b66fbe98f273, 0x9e3779b97f4a7c15,
                                                   0xc2b2ae3d27d4eb4f, 0x85ebca77c2b2ae63};
  const hn::Repartition<std::uint32_t, WordTag> halves;
  auto sum = hn::Zero(tag);
  for (std::size_t i = 0; i < mask.size(); i += hn::Lanes(tag)) {
    const auto words = hn::Xor(words_at(&key, i), words_at(&kSeeds, i));
    sum = hn::Add(hn::Add(sum, words), hn::MulEven(hn::BitCast(halves, words),
                                                   hn::BitCast(halves, hn::ShiftRight<32>(words))));
  }
  const std::uint64_t hash = hn::GetLane(hn::SumOfLanes(tag, sum));
  return (hash ^ hash >> 29U) * 0xd6e8feb86659fd93;
#endif
}

HWY_INLINE bool cells_differ(const KeyCell& a, const KeyCell& b) {
  const WordTag tag;
  bool differ = false;
  for (std::size_t i = 0; i < 4; i += hn::Lanes(tag)) {
    differ |= !hn::AllTrue(tag, hn::Eq(words_at(&a, i), words_at(&b, i)));
  }
  return differ;
}

std::size_t guess_each(std::span<KeyCell> keys, const KeyArrays& arrays, Guesses& guesses) {
  const KeyArrays table = arrays;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::uint64_t home = (clean_and_hash(keys[i]) >> 32U) * table.slot_count >> 32U;
    guesses.homes[i] = static_cast<std::uint32_t>(home);
    prefetch(table.slots + home);
  }

  const auto pick = [&](std::size_t i) HWY_ATTR {
    const std::uint32_t number = guesses.numbers[i] = table.slots[guesses.homes[i]];
    prefetch(table.cells + number);
    prefetch(table.totals + number);
  };
  std::size_t wrong = 0;
  const auto check = [&](std::size_t i) HWY_ATTR {
    guesses.wrong[wrong] = static_cast<std::uint32_t>(i);
    wrong += cells_differ(keys[i], table.cells[guesses.numbers[i]]) ? 1 : 0;
  };
  // Picking runs this far ahead of checking, which is the time that its fetches have.
  const std::size_t lead = std::min<std::size_t>(keys.size(), 48);
  for (std::size_t i = 0; i < lead; ++i) pick(i);
#pragma GCC unroll 4
  for (std::size_t i = lead; i < keys.size(); ++i) {
    pick(i);
    check(i - lead);
  }
  for (std::size_t i = keys.size() - lead; i < keys.size(); ++i) check(i);
  return wrong;
}

}  // namespace mrmpi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mrmpi {

HWY_EXPORT(guess_each);

std::size_t guess_numbers(std::span<KeyCell> keys, const KeyArrays& table, Guesses& guesses) {
  return HWY_DYNAMIC_DISPATCH(guess_each)(keys, table, guesses);
}

}  // namespace mrmpi
#endif
