#include "mrmpi/map/map_buffer.hpp"

#include <fmt/format.h>

#include <utility>

#include "mrmpi/base/error.hpp"
#include "mrmpi/map/grouping.hpp"
#include "mrmpi/runs/run_writer.hpp"
#include "mrmpi/text/utf8.hpp"

namespace mrmpi {

namespace {

constexpr std::size_t kMostStaged = 32 * kKiB;
/// What a pair or subkey takes in the arena, at most, beside its staged bytes.
constexpr std::size_t kMostPerItem = 128;

}  // namespace

MapBuffer::MapBuffer(const RecordFormat& format, Partitions partitions, MapLimits limits,
                     RunList& runs)
    : format_(format),
      partitions_(partitions),
      limits_(limits),
      runs_(runs),
      table_(std::min(limits.memory_bytes / 3, limits.run_bytes / 2)),
      arena_memory_(std::min(limits.memory_bytes - table_.most_bytes(), 2 * kGiB) / 64 * 64) {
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

void MapBuffer::set_subkey(std::string_view subkey) {
  pending_subkeys_.push_back({static_cast<std::uint32_t>(next_ - batch_.data()),
                              stage(subkey, limits_.key_bytes, "subkey")});
  if (next_ >= batch_end_ || pending_subkeys_.size() == kBatch) settle();
}

void MapBuffer::settle() {
  const std::span<PendingPair> pairs(batch_.data(), std::exchange(next_, batch_.data()));
  if (failure_) std::rethrow_exception(failure_);
  try {
    take_in(pairs);
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

void MapBuffer::take_in(std::span<PendingPair> pairs) {
  const std::size_t needed =
      (pairs.size() + pending_subkeys_.size() + 4) * kMostPerItem + staged_.size();
  if (arena_.used_bytes() + needed > limits_.run_bytes || !table_.make_room(arena_, pairs.size())) {
    write_run();
  }
  for (const auto& [first_pair, text] : pending_subkeys_) {
    open_subkey(staged(text), arena_.logged + first_pair);
  }
  partition(add_pairs({pairs, staged_.view().data()}));

  pairs_in_ += pairs.size();
  pending_subkeys_.clear();
  staged_.clear();
  batch_end_ = batch_.data() + kBatch;
}

KeyTable::Added MapBuffer::add_pairs(PairBatch batch) {
  if (format_.combine_numbers && !format_.subkeys) {
    return format_.combiner_adds ? table_.sum(batch, arena_)
                                 : table_.fold(batch, arena_, format_.combine_numbers);
  }
  const std::uint64_t small = format_.numbers ? LogItem::kInEntry : 0;
  for (PendingPair& pair : batch.pairs) {
    if (pair.value < small) continue;
    const PaddedView number(reinterpret_cast<const char*>(&pair.value), sizeof pair.value);
    pair.value = add_value(format_.numbers ? number : staged(pair.value));
  }
  return table_.log(batch, arena_);
}

void MapBuffer::partition(KeyTable::Added entries) {
  for (std::size_t i = 0; i < entries.size(); ++i) new_keys_[i] = arena_.key_at(entries[i]).text();
  hash_keys({new_keys_.data(), entries.size()}, new_hashes_.data());

  const std::uint32_t parts = partitions_.parts();
  for (std::size_t i = 0; i < entries.size(); ++i) {
    KeyEntry& key = arena_.key_at(entries[i]);
    std::uint64_t partition = partitions_.side();
    if (key.head.kind() == EntryKind::key) {
      partition =
          format_.partitioner ? format_.partitioner(key.text(), parts) : new_hashes_[i].part(parts);
      if (partition >= parts) {
        throw Error(
            fmt::format("the partitioner chose part {}, but there are only {}", partition, parts));
      }
      if (!new_hashes_[i].plain_ascii && format_.text_keys && !saw_stray_bytes_) {
        saw_stray_bytes_ = !is_clean_utf8(key.text());
      }
    }
    key.partition = __builtin_bswap32(static_cast<std::uint32_t>(partition));
  }
}

std::uint32_t MapBuffer::add_value(PaddedView bytes) {
  const std::uint32_t entry = arena_.entries_end;
  store(arena_.base + entry, EntryHead(EntryKind::value, bytes.size()));
  copy_padded(bytes, arena_.base + entry + sizeof(EntryHead));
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
    table_.clear();
  }
  arena_ = {.base = arena_.base, .log_end = arena_.log_end};
  open_subkey(subkey.text(), 0);
}

void MapBuffer::flush() {
  settle();
  write_run();
}

}  // namespace mrmpi
