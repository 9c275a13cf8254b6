#include "buffer/grouping.hpp"

#include <optional>
#include <utility>

#include "buffer/key_sorter.hpp"
#include "runs/run_writer.hpp"

namespace mrmpi {

namespace {

static_assert(sizeof(SortItem) == Arena::kSortBytes);
static_assert(sizeof(SortItem) == KeyTable::kLentBytesPerKey);

/// How far ahead of their use keys, and items of the log, are fetched.
constexpr std::size_t kKeysAhead = 16;
constexpr std::size_t kItemsAhead = 32;
/// At most this many bytes of a key are prefetched. The processor fetches the rest by itself.
constexpr std::size_t kMostFetched = 512;

struct Sorted {
  ItemLayout layout;
  std::span<const SortItem> items;

  /// What sorted to `place`, or the last item if `place` is past the end.
  [[nodiscard]] const SortItem& item(std::size_t place) const {
    return items[std::min(place, items.size() - 1)];
  }
  [[nodiscard]] std::uint32_t number(std::size_t place) const {
    return layout.number_of(item(place));
  }
};

/// Sorts the table's keys by partition, which becomes each item's group, and then by bytes.
Sorted sort_keys(const KeyTable& table, Partitions partitions) {
  const ItemLayout layout(partitions.end(), table.end());
  KeySorter sorter(table.cells(), sizeof(KeyCell), layout, table.lend_slots());
  const std::uint32_t* const partition = table.partitions();
  for (std::uint32_t key = 1, end = table.end(); key < end; ++key) sorter.add(partition[key], key);
  return {layout, sorter.sort()};
}

/// Sorts the arena's subkeys. The items are stored at the start of its spare room.
Sorted sort_subkeys(const Arena& arena) {
  const ItemLayout layout(1, arena.last_subkey + 1);
  KeySorter sorter(arena.base, SubkeyEntry::kAlignment, layout, arena.spare());
  for (std::uint32_t i = 0, number = arena.last_subkey; i < arena.subkeys; ++i) {
    sorter.add(0, number);
    number = arena.subkey(number).previous;
  }
  return {layout, sorter.sort()};
}

/// Copies the log in the order of `keys`, and turns each key's count into the end of its items.
/// Taking the log in the order of subkeys sorts each key's values too.
[[gnu::noinline]] const LogItem* group_log(const Arena arena, const Sorted keys,
                                           std::uint32_t* counts) {
  std::uint32_t total = 0;
  for (const SortItem& item : keys.items) {
    total += std::exchange(counts[keys.layout.number_of(item)], total);
  }
  const Sorted subkeys = sort_subkeys(arena);
  auto* grouped = reinterpret_cast<LogItem*>(arena.spare() + subkeys.items.size_bytes());

  // Finding a block's places first, and filling them after, is twice as fast as one loop.
  constexpr std::uint32_t kBlock = 256;
  std::array<std::uint32_t, kBlock> places;  // NOLINT(*-member-init): written before it is read
  std::uint32_t subkey = subkeys.number(0);
  for (std::size_t place = 0; place < subkeys.items.size(); ++place) {
    prefetch(&arena.subkey(subkeys.number(place + kKeysAhead)));
    const SubkeyEntry& entry = arena.subkey(subkeys.number(place));
    if (text_of(entry.cell) != text_of(arena.subkey(subkey).cell)) subkey = subkeys.number(place);
    for (std::uint32_t begin = entry.begin; begin < entry.end; begin += kBlock) {
      const std::uint32_t size = std::min(kBlock, entry.end - begin);
      for (std::uint32_t i = 0; i < size; ++i) {
        places[i] = counts[arena.log(begin + i).key]++;
        prefetch(grouped + places[i]);
      }
      for (std::uint32_t i = 0; i < size; ++i) {
        grouped[places[i]] = {subkey, arena.log(begin + i).value};
      }
    }
  }
  return grouped;
}

/// Returns the value of an `item` in the grouped log. It looks kItemsAhead items further, perhaps
/// past the log's end, but only to prefetch.
template <class Value>
Value value_of(const Arena& arena, const LogItem* item) {
  const std::uint32_t offset = item->value - LogItem::kInEntry;
  if constexpr (std::is_same_v<Value, std::uint64_t>) {
    if (item->value < LogItem::kInEntry) [[likely]] {
      return item->value;
    }
    return load<std::uint64_t>(arena.value_at(offset).data());
  } else {
    if (item->value < LogItem::kInEntry) {
      return {reinterpret_cast<const char*>(&item->value), item->value >> 24U};
    }
    const char* const ahead =
        arena.base + std::min(item[kItemsAhead].value & ~LogItem::kInEntry, arena.entries_end);
    prefetch(ahead);
    prefetch(ahead + sizeof(std::uint32_t) + 31);  // Short values are copied as 32 bytes.
    return arena.value_at(offset);
  }
}

/// Starts each key in `writer`, and calls write_values(key, ahead) with its number and that of a
/// later key to prefetch. Returns how many values were written outside the side table.
template <class WriteValues>
[[gnu::flatten, gnu::noinline]] std::uint64_t write_keys(const KeyTable& table, const Sorted keys,
                                                         Partitions partitions, RunWriter& writer,
                                                         WriteValues write_values) {
  const KeyCell* const cells = table.cells();
  std::optional<std::uint64_t> before_side;
  std::uint32_t partition = partitions.end();
  PaddedView previous;
  for (std::size_t i = 0; i < keys.items.size(); ++i) {
    prefetch(&keys.item(i + 8 * kKeysAhead));
    prefetch(cells + keys.number(i + 2 * kKeysAhead));
    const PaddedView coming = text_of(cells[keys.number(i + kKeysAhead)]);
    const char* const ahead = coming.data();
    prefetch(ahead);
    prefetch(ahead + 48);  // What a key doesn't share with the last is copied as 32 bytes.
    for (std::size_t at = 96; at < std::min(coming.size(), kMostFetched); at += 64)
      prefetch(ahead + at + 16);

    if (keys.layout.group_of(keys.items[i]) != partition) [[unlikely]] {
      partition = keys.layout.group_of(keys.items[i]);
      writer.start_partition(partitions.prefix(partition));
      previous = {};
      if (partition == partitions.side()) before_side = writer.values();
    }
    const std::uint32_t number = keys.layout.number_of(keys.items[i]);
    const PaddedView key = text_of(cells[number]);
    writer.start_key(key, common_prefix(key, std::exchange(previous, key)));
    write_values(number, keys.number(i + kKeysAhead));
  }
  return before_side.value_or(writer.values());
}

template <class Value>
std::uint64_t write_logged(const KeyTable& table, const Arena arena, const Sorted& keys,
                           Partitions partitions, RunWriter& writer) {
  std::uint32_t* const ends = table.counts();
  const LogItem* const grouped = group_log(arena, keys, ends);
  const auto write_values = [=, &writer, item = grouped](std::uint32_t key,
                                                         std::uint32_t ahead) mutable {
    prefetch(ends + ahead);
    const LogItem* const end = grouped + ends[key];
    do {
      prefetch(&arena.subkey(std::min(item[kItemsAhead].key, arena.last_subkey)));
      const std::uint32_t subkey = item->key;
      const auto first = value_of<Value>(arena, item++);
      writer.add(text_of(arena.subkey(subkey).cell), first, [&](Value& value) {
        if (item == end || item->key != subkey) return false;
        value = value_of<Value>(arena, item++);
        return true;
      });
    } while (item != end);
  };
  return write_keys(table, keys, partitions, writer, write_values);
}

}  // namespace

std::uint64_t write_groups(const KeyTable& table, const Arena& arena, const PairFormat& format,
                           Partitions partitions, RunWriter& writer) {
  const Sorted keys = sort_keys(table, partitions);
  if (arena.logged == 0) {
    return write_keys(table, keys, partitions, writer,
                      [&writer, totals = table.totals()](std::uint32_t key, std::uint32_t ahead) {
                        prefetch(totals + ahead);
                        writer.add_one({}, totals[key]);
                      });
  }
  return format.numbers ? write_logged<std::uint64_t>(table, arena, keys, partitions, writer)
                        : write_logged<PaddedView>(table, arena, keys, partitions, writer);
}

}  // namespace mrmpi
