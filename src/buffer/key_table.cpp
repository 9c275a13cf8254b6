#include "buffer/key_table.hpp"

namespace mrmpi {

KeyTable::KeyTable(char* memory, std::size_t capacity) {
  arrays_.cells = reinterpret_cast<KeyCell*>(memory);
  arrays_.slots = reinterpret_cast<std::uint32_t*>(arrays_.cells + capacity);
  set_limit(capacity);
  arrays_.totals = reinterpret_cast<std::uint64_t*>(arrays_.slots + arrays_.slot_count);
  partitions_ = reinterpret_cast<std::uint32_t*>(arrays_.totals + capacity);
  taken_slots_ = partitions_ + capacity;
  arrays_.cells[0].tail = 0x80;  // A free slot leads here, and no key matches it.
}

void KeyTable::clear_slots() {
  // A job that ends a run with each small split shouldn't pay for all the slots each time.
  const bool has_few = end_ < limit() / 8;
  const std::size_t lent_slots = kSlotsPerKey * end_;
  std::fill_n(arrays_.slots, has_few ? lent_slots : arrays_.slot_count, 0);
  for (std::uint32_t key = 1; has_few && key < end_; ++key) arrays_.slots[taken_slots_[key]] = 0;
}

void KeyTable::clear() {
  clear_slots();
  std::memset(arrays_.totals, 0, sizeof *arrays_.totals * std::exchange(end_, 1));
}

/// Adds the short keys whose home slot is free, with no branch, and returns the rest.
KeyTable::Places KeyTable::add_at_home(std::span<const KeyCell> keys, Places missed) {
  const KeyArrays table = arrays_;
  std::uint32_t* const taken_slots = taken_slots_;
  std::uint32_t end = end_;
  std::size_t left = 0;
  for (const std::uint32_t i : missed) {
    std::uint32_t& slot = table.slots[guesses_.homes[i]];
    const std::uint32_t adds = (slot | (keys[i].tail & KeyCell::kLong)) == 0 ? 1 : 0;
    table.cells[end] = keys[i];
    taken_slots[end] = guesses_.homes[i];
    guesses_.numbers[i] = slot |= end & -adds;
    end += adds;
    guesses_.wrong[left] = i;
    left += 1 - adds;
  }
  end_ = end;
  return {guesses_.wrong.data(), left};
}

template <class Matches>
std::uint32_t& KeyTable::find_slot(std::size_t home, Matches matches) const {
  std::size_t at = home;
  while (arrays_.slots[at] != 0 && !matches(arrays_.cells[arrays_.slots[at]])) at = slot_after(at);
  return arrays_.slots[at];
}

void KeyTable::set_limit(std::size_t keys) {
  clear_slots();
  arrays_.slot_count = kSlotsPerKey * keys;
  // Hashing a long key's cell would wipe its link to the text, so it is done on copies.
  alignas(32) std::array<KeyCell, PairBatch::kMostPairs> copies{};
  for (std::uint32_t key = 1; key < end_;) {
    const std::size_t count = std::min<std::size_t>(copies.size(), end_ - key);
    std::copy_n(arrays_.cells + key, count, copies.begin());
    guess_numbers({copies.data(), count}, arrays_, guesses_);
    for (const std::uint32_t home : std::span(guesses_.homes).first(count)) {
      take(find_slot(home, [](const KeyCell&) { return false; }), key++);
    }
  }
}

std::span<const std::uint32_t> KeyTable::intern(std::span<KeyCell> keys, const LongKeys& long_keys,
                                                Arena& arena) {
  const Places left =
      add_at_home(keys, {guesses_.wrong.data(), guess_numbers(keys, arrays_, guesses_)});
  for (const std::uint32_t i : left) {
    prefetch(text_of(arrays_.cells[guesses_.numbers[i]]).data());
    prefetch(arrays_.cells + arrays_.slots[slot_after(guesses_.homes[i])]);
  }
  for (const std::uint32_t i : left) {
    const KeyCell& key = keys[i];
    const PaddedView text = is_long(key) ? long_keys(i) : PaddedView();
    std::uint32_t& slot =
        text.empty() ? find_slot(guesses_.homes[i],
                                 [&](const KeyCell& known) {
                                   return std::memcmp(&known, &key, sizeof key) == 0;
                                 })
                     : find_slot(guesses_.homes[i], [&](const KeyCell& known) {
                         return known.tail == key.tail && std::memcmp(&known, &key, 16) == 0 &&
                                text_of(known) == text;
                       });
    if (slot == 0) {
      take(slot, end_++);
      KeyCell& cell = arrays_.cells[slot] = key;
      if (!text.empty()) place_text(cell, arena.add_text(text));
    }
    guesses_.numbers[i] = slot;
  }
  return {guesses_.numbers.data(), keys.size()};
}

}  // namespace mrmpi
