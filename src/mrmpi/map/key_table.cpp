#include "mrmpi/map/key_table.hpp"

#include <algorithm>
#include <utility>

#include "mrmpi/base/hash.hpp"

namespace mrmpi {

namespace {

constexpr std::size_t kFirstSlots = 4096;
constexpr std::size_t kShortKey = PendingPair::kShortKey;

using Bytes16 [[gnu::vector_size(16)]] = std::uint64_t;
using Bytes32 = std::array<Bytes16, 2>;

std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  const __uint128_t product = __uint128_t{a} * b;
  return static_cast<std::uint64_t>(product >> 64U) ^ static_cast<std::uint64_t>(product);
}

PaddedView long_key(const PendingPair& pair, PairBatch batch) {
  return {batch.long_keys + pair.start[0], pair.head.size()};
}

bool holds(const KeyEntry& key, const PendingPair& pair, PairBatch batch) {
  if (pair.head.size() > kShortKey) [[unlikely]] {
    return key.head == pair.head && key.text() == long_key(pair, batch);
  }
  const auto mask = leading_ones<Bytes32>(pair.head.size());
  const auto ours = load<Bytes32>(pair.start.data());
  const auto theirs = load<Bytes32>(key.text().data());
  const Bytes16 differ = ((theirs[0] ^ ours[0]) & mask[0]) | ((theirs[1] ^ ours[1]) & mask[1]);
  return (differ[0] | differ[1] | (key.head.bits() ^ pair.head.bits())) == 0;
}

/// Turns a hash into an index.
int shift_for(std::size_t slots) { return std::countl_zero(static_cast<std::uint32_t>(slots - 1)); }

}  // namespace

KeyTable::KeyTable(std::size_t most_bytes)
    : memory_(std::bit_floor(std::max(most_bytes, kFirstSlots * sizeof(std::uint64_t)))),
      slots_(reinterpret_cast<std::uint64_t*>(memory_.data()), kFirstSlots) {}

void KeyTable::clear() { std::fill(slots_.begin(), slots_.end(), 0); }

bool KeyTable::make_room(const Arena& arena, std::size_t more) {
  const std::size_t most_slots = memory_.size() / sizeof(std::uint64_t);
  if ((arena.keys + more) * 2 <= slots_.size()) return true;
  if (slots_.size() == most_slots) return false;

  auto* old = reinterpret_cast<std::uint64_t*>(arena.spare());
  std::size_t count = 0;
  for (std::uint64_t& slot : slots_) {
    old[count] = slot;
    count += std::exchange(slot, 0) != 0 ? 1U : 0U;
  }
  slots_ = {slots_.data(), std::min(slots_.size() * 4, most_slots)};
  const int shift = 32 + shift_for(slots_.size());
  for (const std::uint64_t slot : std::span(old, count)) {
    std::size_t index = slot >> shift;
    while (slots_[index] != 0) index = (index + 1) & (slots_.size() - 1);
    slots_[index] = slot;
  }
  return true;
}

/// Also fetches the slots, and then the entries.
void KeyTable::hash(PairBatch batch, const Arena& arena) const {
  const std::uint64_t* slots = slots_.data();
  const int shift = shift_for(slots_.size());
  for (PendingPair& pair : batch.pairs) {
    std::uint64_t hash = 0;
    if (pair.head.size() <= kShortKey) [[likely]] {
      const auto word = [&](std::size_t i) {
        return pair.start[i] & leading_ones<std::array<std::uint64_t, 4>>(pair.head.size())[i];
      };
      hash = mix(word(0) ^ 0xb492b66fbe98f273, word(1) ^ 0x9e3779b97f4a7c15) +
             mix(word(2) ^ 0xc2b2ae3d27d4eb4f, word(3) ^ 0x85ebca77c2b2ae63);
    } else {
      hash = hash_bytes(long_key(pair, batch));
    }
    pair.hash = static_cast<std::uint32_t>((hash + pair.head.bits()) * 0xd6e8feb86659fd93 >> 32U);
    __builtin_prefetch(slots + (pair.hash >> shift));
  }
  for (const PendingPair& pair : batch.pairs) {
    const char* entry = arena.base + static_cast<std::uint32_t>(slots[pair.hash >> shift]);
    __builtin_prefetch(entry);
    __builtin_prefetch(entry + sizeof(KeyEntry) + kShortKey - 1);
  }
}

/// Calls use(key, is_new, entry, value) for each pair.
template <class Use>
KeyTable::Added KeyTable::intern(PairBatch batch, Arena& arena, Use use) {
  hash(batch, arena);
  // Local copies, which the stores below can't be taken to change.
  const Arena local = arena;
  const std::span<std::uint64_t> slots = slots_;
  const int shift = shift_for(slots.size());
  std::uint32_t end = arena.entries_end;
  std::uint32_t* added = added_.data();

  for (const PendingPair& pair : batch.pairs) {
    for (std::size_t index = pair.hash >> shift;; index = (index + 1) & (slots.size() - 1)) {
      const std::uint64_t slot = slots[index];
      const auto entry = static_cast<std::uint32_t>(slot);
      if (slot == 0) {
        slots[index] = std::uint64_t{pair.hash} << 32U | end;
        KeyEntry& key = local.key_at(end) = {pair.head, 0, 0, 0};
        const PaddedView start(reinterpret_cast<const char*>(pair.start.data()), kShortKey);
        copy_padded(pair.head.size() <= kShortKey ? start : long_key(pair, batch),
                    local.base + end + sizeof(KeyEntry));
        use(key, true, end, pair.value);
        *added++ = end;
        end += Arena::aligned(sizeof(KeyEntry) + pair.head.size());
        break;
      }
      if (slot >> 32U == pair.hash && holds(local.key_at(entry), pair, batch)) [[likely]] {
        use(local.key_at(entry), false, entry, pair.value);
        break;
      }
    }
  }
  arena.entries_end = end;
  arena.keys += static_cast<std::uint32_t>(added - added_.data());
  return {added_.data(), added};
}

KeyTable::Added KeyTable::log(PairBatch batch, Arena& arena) {
  LogItem* item = &arena.log(arena.logged);
  arena.logged += static_cast<std::uint32_t>(batch.pairs.size());
  return intern(
      batch, arena,
      [item](KeyEntry& key, bool /*is_new*/, std::uint32_t entry, std::uint64_t value) mutable {
        ++key.low;
        *item-- = {entry, static_cast<std::uint32_t>(value)};
      });
}

KeyTable::Added KeyTable::sum(PairBatch batch, Arena& arena) {
  return intern(batch, arena,
                [](KeyEntry& key, bool /*is_new*/, std::uint32_t /*entry*/, std::uint64_t value) {
                  key.set_number(key.number() + value);
                });
}

KeyTable::Added KeyTable::fold(PairBatch batch, Arena& arena, const NumberCombiner& combine) {
  return intern(batch, arena,
                [&](KeyEntry& key, bool is_new, std::uint32_t /*entry*/, std::uint64_t value) {
                  key.set_number(is_new ? value : combine(key.number(), value));
                });
}

}  // namespace mrmpi
