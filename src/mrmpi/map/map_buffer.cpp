#include "mrmpi/map/map_buffer.hpp"

#include <fmt/format.h>

#include <utility>

#include "mrmpi/base/error.hpp"
#include "mrmpi/base/hash.hpp"
#include "mrmpi/map/grouping.hpp"
#include "mrmpi/runs/run_writer.hpp"
#include "mrmpi/text/utf8.hpp"

namespace mrmpi {

namespace {

constexpr std::size_t kFirstSlots = 4096;
constexpr std::size_t kMostStaged = 32 * kKiB;

using Bytes16 [[gnu::vector_size(16)]] = std::uint64_t;

std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  const __uint128_t product = __uint128_t{a} * b;
  return static_cast<std::uint64_t>(product >> 64U) ^ static_cast<std::uint64_t>(product);
}

std::size_t table_bytes(const MapLimits& limits) {
  return std::bit_floor(std::max(std::min(limits.memory_bytes / 3, limits.run_bytes / 2),
                                 kFirstSlots * sizeof(std::uint64_t)));
}

}  // namespace

std::uint32_t hadoop_partition(PaddedView key, std::uint32_t parts) {
  std::uint32_t hash = 1;
  for (const char byte : key) {
    hash = 31 * hash + static_cast<std::uint32_t>(static_cast<std::int8_t>(byte));
  }
  return (hash & 0x7fffffffU) % parts;
}

MapBuffer::MapBuffer(const RecordFormat& format, Partitions partitions, MapLimits limits,
                     RunList& runs)
    : format_(format),
      partitions_(partitions),
      limits_(limits),
      runs_(runs),
      table_memory_(table_bytes(limits)),
      table_(reinterpret_cast<std::uint64_t*>(table_memory_.data()), kFirstSlots),
      arena_memory_(std::min(limits.memory_bytes - table_memory_.size(), 2 * kGiB) / 64 * 64) {
  arena_.base = arena_memory_.data();
  arena_.log_end = reinterpret_cast<LogItem*>(arena_.base + arena_memory_.size());
  limits_.run_bytes = std::min(limits.run_bytes, arena_memory_.size());
  open_subkey({}, 0);
}

MapBuffer::Staged MapBuffer::stage(std::string_view bytes, std::uint64_t limit, const char* what) {
  if (bytes.size() > limit) [[unlikely]] {
    throw Error(fmt::format("a {} of {} bytes, starting \"{}\", is over the limit of {}", what,
                            bytes.size(), printable(bytes, 24), format_size(limit)));
  }
  const Staged where = Staged{staged_.size()} << 32U | bytes.size();
  staged_.append(bytes);
  if (staged_.size() > kMostStaged) batch_end_ = batch_.data();
  return where;
}

void MapBuffer::stage_key(PaddedView key, Pending& pending) {
  pending.start[0] = stage(key, limits_.key_bytes, "key");
}

void MapBuffer::set_subkey(std::string_view subkey) {
  pending_subkeys_.push_back({static_cast<std::uint32_t>(next_ - batch_.data()),
                              stage(subkey, limits_.key_bytes, "subkey")});
  if (next_ >= batch_end_ || pending_subkeys_.size() == kBatch) settle();
}

void MapBuffer::settle() {
  const std::span<Pending> batch(batch_.data(), std::exchange(next_, batch_.data()));
  if (failure_) std::rethrow_exception(failure_);
  try {
    take_in(batch);
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

void MapBuffer::take_in(std::span<Pending> batch) {
  make_room(batch.size());
  hash(batch);
  for (const auto& [first_pair, text] : pending_subkeys_) {
    open_subkey(staged(text), arena_.logged + first_pair);
  }

  if (format_.combine_numbers && !format_.subkeys) {
    intern(batch, [this](KeyEntry& key, bool is_new, std::uint32_t /*entry*/, std::uint64_t value) {
      key.set_number(is_new ? value : format_.combine_numbers(key.number(), value));
    });
  } else {
    const std::uint64_t small = format_.numbers ? LogItem::kInEntry : 0;
    for (Pending& pending : batch) {
      if (pending.value < small) continue;
      const std::string_view number(reinterpret_cast<const char*>(&pending.value), 8);
      pending.value = add_value(format_.numbers ? number : staged(pending.value));
    }
    LogItem* log = &arena_.log(arena_.logged);
    intern(batch, [&log](KeyEntry& key, bool /*is_new*/, std::uint32_t entry, std::uint64_t value) {
      ++key.low;
      *log-- = {entry, static_cast<std::uint32_t>(value)};
    });
    arena_.logged += static_cast<std::uint32_t>(batch.size());
  }

  pairs_in_ += batch.size();
  pending_subkeys_.clear();
  staged_.clear();
  batch_end_ = batch_.data() + kBatch;
}

void MapBuffer::make_room(std::size_t pairs) {
  constexpr std::size_t kMostPerItem = 128;
  const std::size_t needed = (pairs + pending_subkeys_.size() + 4) * kMostPerItem + staged_.size();
  const auto crowded = [&] { return (arena_.keys + pairs) * 2 > table_.size(); };
  if (arena_.used_bytes() + needed > limits_.run_bytes ||
      (crowded() && table_.size_bytes() == table_memory_.size())) {
    write_run();
  }
  if (crowded()) resize_table(std::min(table_.size() * 4, table_memory_.size() / 8));
}

void MapBuffer::resize_table(std::size_t slots) {
  // The room kept for sorting holds the old slots meanwhile.
  auto* old = reinterpret_cast<std::uint64_t*>(arena_.base + (arena_.entries_end + 7) / 8 * 8);
  std::size_t count = 0;
  for (std::uint64_t& slot : table_) {
    old[count] = slot;
    count += std::exchange(slot, 0) != 0 ? 1U : 0U;
  }
  table_ = {table_.data(), slots};
  const int shift = std::countl_zero(slots - 1);
  for (const std::uint64_t slot : std::span(old, count)) {
    std::size_t index = slot >> shift;
    while (table_[index] != 0) index = (index + 1) & (slots - 1);
    table_[index] = slot;
  }
}

/// Clears what follows each short key, hashes, and fetches the slots and then the entries.
void MapBuffer::hash(std::span<Pending> batch) const {
  const std::uint64_t* table = table_.data();
  const int shift = std::countl_zero(static_cast<std::uint32_t>(table_.size() - 1));
  for (Pending& pending : batch) {
    std::uint64_t hash = 0;
    if (pending.head.size() <= kShortKey) [[likely]] {
      auto& words = pending.start;
      const auto mask = leading_ones<std::array<std::uint64_t, 4>>(pending.head.size());
      for (std::size_t i = 0; i < words.size(); ++i) words[i] &= mask[i];
      hash = mix(words[0] ^ 0xb492b66fbe98f273, words[1] ^ 0x9e3779b97f4a7c15) +
             mix(words[2] ^ 0xc2b2ae3d27d4eb4f, words[3] ^ 0x85ebca77c2b2ae63);
    } else {
      hash = hash_bytes(staged(pending.start[0]));
    }
    pending.hash =
        static_cast<std::uint32_t>((hash + pending.head.bits()) * 0xd6e8feb86659fd93 >> 32U);
    __builtin_prefetch(table + (pending.hash >> shift));
  }
  for (const Pending& pending : batch) {
    const char* entry = arena_.base + static_cast<std::uint32_t>(table[pending.hash >> shift]);
    __builtin_prefetch(entry);
    __builtin_prefetch(entry + sizeof(KeyEntry) + kShortKey - 1);
  }
}

/// Finds or makes each pair's entry, and calls use(key, is_new, entry, value).
template <class Use>
void MapBuffer::intern(std::span<const Pending> batch, Use use) {
  const auto holds = [this](const KeyEntry& key, const Pending& pending) {
    if (pending.head.size() > kShortKey) [[unlikely]] {
      return key.head == pending.head && key.text() == staged(pending.start[0]);
    }
    const auto mask = leading_ones<std::array<Bytes16, 2>>(pending.head.size());
    const auto ours = load<std::array<Bytes16, 2>>(pending.start.data());
    const auto theirs = load<std::array<Bytes16, 2>>(key.text().data());
    const Bytes16 differ = ((theirs[0] & mask[0]) ^ ours[0]) | ((theirs[1] & mask[1]) ^ ours[1]);
    return (differ[0] | differ[1] | (key.head.bits() ^ pending.head.bits())) == 0;
  };
  const Arena arena = arena_;
  const std::span<std::uint64_t> table = table_;
  const int shift = std::countl_zero(static_cast<std::uint32_t>(table.size() - 1));
  std::uint32_t end = arena.entries_end;
  std::array<std::uint32_t, kBatch> added;  // NOLINT(*-member-init): filled before it is read
  std::uint32_t added_count = 0;

  for (const Pending& pending : batch) {
    for (std::size_t index = pending.hash >> shift;; index = (index + 1) & (table.size() - 1)) {
      const std::uint64_t slot = table[index];
      const auto entry = static_cast<std::uint32_t>(slot);
      if (slot == 0) {
        table[index] = std::uint64_t{pending.hash} << 32U | end;
        KeyEntry& key = arena.key_at(end) = {pending.head, 0, 0, 0};
        const PaddedView start(reinterpret_cast<const char*>(pending.start.data()), kShortKey);
        copy_padded(pending.head.size() <= kShortKey ? start : staged(pending.start[0]),
                    arena.base + end + sizeof(KeyEntry));
        use(key, true, end, pending.value);
        added[added_count++] = end;
        end += Arena::aligned(sizeof(KeyEntry) + pending.head.size());
        break;
      }
      if (slot >> 32U == pending.hash && holds(arena.key_at(entry), pending)) [[likely]] {
        use(arena.key_at(entry), false, entry, pending.value);
        break;
      }
    }
  }
  arena_.entries_end = end;
  arena_.keys += added_count;
  partition({added.data(), added_count});
}

void MapBuffer::partition(std::span<const std::uint32_t> entries) {
  const std::uint32_t parts = partitions_.parts();
  for (const std::uint32_t entry : entries) {
    KeyEntry& key = arena_.key_at(entry);
    std::uint64_t partition = partitions_.side();
    if (key.head.kind() == EntryKind::key) {
      partition = format_.partitioner ? format_.partitioner(key.text(), parts)
                                      : hadoop_partition(key.text(), parts);
      if (partition >= parts) {
        throw Error(
            fmt::format("the partitioner chose part {}, but there are only {}", partition, parts));
      }
      if (format_.text_keys && !saw_stray_bytes_) saw_stray_bytes_ = !is_clean_utf8(key.text());
    }
    key.partition = __builtin_bswap32(static_cast<std::uint32_t>(partition));
  }
}

std::uint32_t MapBuffer::add_value(std::string_view bytes) {
  const std::uint32_t entry = arena_.entries_end;
  store(arena_.base + entry, EntryHead(EntryKind::value, bytes.size()));
  std::copy(bytes.begin(), bytes.end(), arena_.base + entry + sizeof(EntryHead));
  arena_.entries_end += Arena::aligned(sizeof(EntryHead) + bytes.size());
  return entry | LogItem::kInEntry;
}

void MapBuffer::open_subkey(std::string_view subkey, std::uint32_t first_pair) {
  if (subkey_entry_ != 0) arena_.key_at(subkey_entry_).high = first_pair;
  subkey_entry_ = arena_.entries_end;
  char* text = arena_.base + subkey_entry_ + sizeof(KeyEntry);
  if (!subkey.empty()) std::memmove(text, subkey.data(), subkey.size());
  arena_.key_at(subkey_entry_) = {{EntryKind::subkey, subkey.size()}, first_pair, first_pair, 0};
  arena_.entries_end += Arena::aligned(sizeof(KeyEntry) + subkey.size());
  ++arena_.subkeys;
}

void MapBuffer::write_run() {
  KeyEntry& subkey = arena_.key_at(std::exchange(subkey_entry_, 0));
  if (arena_.keys > 0) {
    subkey.high = arena_.logged;
    RunWriter writer(format_, runs_);
    pairs_out_ += write_groups(arena_, format_, partitions_, writer);
    runs_.add(writer.finish());
    std::fill(table_.begin(), table_.end(), 0);
  }
  arena_ = {.base = arena_.base, .log_end = arena_.log_end};
  open_subkey(subkey.text(), 0);
}

void MapBuffer::flush() {
  settle();
  write_run();
}

}  // namespace mrmpi
