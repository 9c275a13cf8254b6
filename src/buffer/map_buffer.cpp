#include "buffer/map_buffer.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/hash.hpp"
#include "base/utf8.hpp"
#include "buffer/grouping.hpp"
#include "mrmpi/detail/error.hpp"
#include "runs/run_writer.hpp"

namespace mrmpi {

namespace {

/// What a pair or subkey takes in the arena, at most, beside its staged bytes.
constexpr std::size_t kMostPerItem = 128;

/// What is read or written past the arena's last entry, or past the end of the grouped log.
constexpr std::size_t kOverreach = kKiB;

/// How many keys the table holds in a run of `run_bytes`.
std::size_t most_keys_in(const MapLimits& limits, std::uint64_t run_bytes) {
  const std::uint64_t largest = 2 * limits.key_bytes + limits.value_bytes;
  const std::uint64_t spare = limits.memory_bytes - std::min(limits.memory_bytes, largest);
  const std::uint64_t bytes = std::min({spare, limits.run_bytes, run_bytes}) / 2;
  return std::max<std::size_t>(bytes / KeyTable::kBytesPerKey / 16 * 16, 2 * PairBatch::kMostPairs);
}

}  // namespace

MapBuffer::MapBuffer(const PairFormat& format, Partitions partitions, MapLimits limits,
                     RunList& runs)
    : format_(format),
      partitions_(partitions),
      limits_(limits),
      runs_(runs),
      memory_(std::min(limits.memory_bytes, 2 * kGiB) / 64 * 64),
      most_keys_(most_keys_in(limits, limits.run_bytes)),
      table_(memory_.data(), most_keys_) {
  if (const std::size_t keys = most_keys_in(limits, limits.quick_run_bytes); keys < most_keys_) {
    table_.set_limit(keys);
    growth_.emplace();
  }
  const std::size_t table_bytes = most_keys_ * KeyTable::kBytesPerKey;
  arena_bytes_ = std::min(limits.run_bytes / 4 * 3, memory_.size() - table_bytes);
  arena_.base = memory_.data() + table_bytes;
  arena_.log_end = reinterpret_cast<LogItem*>(memory_.data() + memory_.size());
  arena_.add_subkey({}, 0);
  value_limit_ = limits.value_bytes;
  if (limits.dense_bytes > 0 && !partitions.are_chosen_in_map() && !format.partitioner) {
    dense_.emplace(format, limits.dense_bytes);
  }
}

void MapBuffer::refuse(std::string_view bytes, std::uint64_t limit, const char* what) {
  throw Error(fmt::format("a {} of {} bytes, starting \"{}\", is over the limit of {}", what,
                          bytes.size(), printable(bytes, 24), format_size(limit)));
}

void MapBuffer::stage_key(std::string_view key, bool is_side) {
  long_keys_[count_] = stage(key, limits_.key_bytes, "key");
  keys_[count_] = long_cell(hash_bytes(key), key.size(), is_side);
}

void MapBuffer::start_split(bool partitioned) {
  needs_subkey_ = format_.subkeys;
  partitioned_ = partitioned;
  saw_stray_bytes_ = false;
}

void MapBuffer::set_subkey(std::string_view subkey) {
  if (count_ == 0) needs_subkey_ = false;
  pending_subkeys_.push_back({count_, stage(subkey, limits_.key_bytes, "subkey")});
  if (count_ >= full_count_ || pending_subkeys_.size() == kMostPairs) settle();
}

void MapBuffer::settle() {
  const std::uint32_t pairs = std::exchange(count_, 0);
  if (failure_) std::rethrow_exception(failure_);
  try {
    take_in(pairs);
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

void MapBuffer::take_in(std::uint32_t pairs) {
  if (needs_subkey_ && pairs > 0) {
    throw Error(
        "the job emits a pair before it has set a subkey in this split; if the subkey comes from "
        "an earlier line, set split_bytes to kWholeFiles");
  }
  make_room(pairs);
  counts_.pairs_in += pairs;
  if (dense_) pairs = take_dense(*dense_, pairs);
  for (const auto& [first_pair, text] : pending_subkeys_) {
    arena_.add_subkey(staged(text), arena_.logged + first_pair);
  }
  const std::uint32_t first_new = table_.end();
  const std::span<const std::uint32_t> keys = table_.intern(
      {keys_.data(), pairs}, [this](std::size_t i) { return staged(long_keys_[i]); }, arena_);
  format_.combine_numbers && !format_.subkeys ? fold(keys, first_new) : log(keys);
  partition(first_new);
  if (growth_) growth_->count(pairs, table_.end() - first_new);
  pending_subkeys_.clear();
  staged_.clear();
  full_count_ = kMostPairs;
}

std::uint32_t MapBuffer::take_dense(DenseTotals& dense, std::uint32_t pairs) {
  std::uint32_t left = 0;
  for (const std::uint32_t i : dense.take({keys_.data(), pairs}, values_.data())) {
    keys_[left] = keys_[i];
    long_keys_[left] = long_keys_[i];
    values_[left++] = values_[i];
  }
  return left;
}

void MapBuffer::log(std::span<const std::uint32_t> keys) {
  Arena arena = arena_;  // A local copy can stay in registers across the stores.
  std::uint32_t* const counts = table_.counts();
  const auto log_all = [&](auto hold) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const std::uint32_t key = keys[i];
      ++counts[key];
      arena.log(arena.logged + i) = {key, hold(values_[i])};
    }
  };
  if (format_.numbers) {
    log_all([&](const std::uint64_t& number) {
      if (number < LogItem::kInEntry) [[likely]]
        return static_cast<std::uint32_t>(number);
      return arena.add_value({reinterpret_cast<const char*>(&number), sizeof number}) |
             LogItem::kInEntry;
    });
  } else {
    log_all([&](Staged where) {
      const PaddedView bytes = staged(where);
      if (bytes.size() > LogItem::kMostInlineBytes)
        return arena.add_value(bytes) | LogItem::kInEntry;
      return (load<std::uint32_t>(bytes.data()) & 0xffffffU) |
             static_cast<std::uint32_t>(bytes.size()) << 24U;
    });
  }
  arena.logged += static_cast<std::uint32_t>(keys.size());
  arena_ = arena;
}

void MapBuffer::fold(std::span<const std::uint32_t> keys, std::uint32_t first_new) {
  std::uint64_t* const totals = table_.totals();
  if (format_.combiner_adds) {
    for (std::size_t i = 0; i < keys.size(); ++i) totals[keys[i]] += values_[i];
    return;
  }
  std::array<bool, kMostPairs> has_total{};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::uint32_t key = keys[i];
    const bool is_first = key >= first_new && !std::exchange(has_total[key - first_new], true);
    totals[key] = is_first ? values_[i] : format_.combine_numbers(totals[key], values_[i]);
  }
}

void MapBuffer::partition(std::uint32_t first_new) {
  const std::span<const KeyCell> cells(table_.cells() + first_new, table_.end() - first_new);
  std::uint32_t* const chosen = table_.partitions() + first_new;
  if (!partitioned_) return std::fill(chosen, chosen + cells.size(), 0);
  std::ranges::transform(cells, new_keys_.begin(), text_of);
  const bool chooses = partitions_.are_chosen_in_map();
  if (chooses || format_.text_keys) hash_keys({new_keys_.data(), cells.size()}, new_hashes_.data());

  const std::uint32_t parts = partitions_.parts();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    std::uint64_t partition = partitions_.side();
    if ((cells[i].tail & KeyCell::kSide) == 0) {
      partition = format_.partitioner ? format_.partitioner(new_keys_[i], parts)
                  : chooses           ? new_hashes_[i].part(parts)
                                      : 0;
      if (partition >= parts) {
        throw Error(
            fmt::format("the partitioner chose part {}, but there are only {}", partition, parts));
      }
    }
    chosen[i] = static_cast<std::uint32_t>(partition);
  }
  if (format_.text_keys && !saw_stray_bytes_) saw_stray_bytes_ = !are_clean_utf8(cells);
}

bool MapBuffer::are_clean_utf8(std::span<const KeyCell> cells) {
  // The validator is slow to start, so it gets the short keys together.
  char* const start = short_keys_.resize(cells.size() * sizeof(KeyCell));
  char* end = start;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (new_hashes_[i].plain_ascii || (cells[i].tail & KeyCell::kSide) != 0) continue;
    if (!is_long(cells[i])) {
      end = copy_padded<32>(new_keys_[i], end);
      *end++ = ' ';
    } else if (!is_clean_utf8(new_keys_[i])) {
      return false;
    }
  }
  return is_clean_utf8({start, end});
}

void MapBuffer::make_room(std::uint32_t pairs) {
  const std::size_t needed =
      (pairs + pending_subkeys_.size()) * kMostPerItem + kOverreach + staged_.size();
  if (!table_.has_room(pairs) && growth_ &&
      growth_->would_pay({table_.cells() + 1, table_.end() - 1})) {
    table_.set_limit(most_keys_);
    growth_.reset();
  }
  if (!table_.has_room(pairs) || arena_.used_bytes() + needed > arena_bytes_) write_run();
}

void MapBuffer::write_run() {
  SubkeyEntry& subkey = arena_.subkey(arena_.last_subkey);

  if (!table_.empty()) {
    subkey.end = arena_.logged;
    RunWriter writer(format_, runs_);
    counts_.pairs_out += write_groups(table_, arena_, format_, partitions_, writer);
    runs_.add(writer.finish());
    table_.clear();
  }
  // A key that has values in both got those in the table first, before the array was in use.
  if (dense_ && !dense_->empty()) {
    RunWriter writer(format_, runs_);
    writer.start_partition(partitions_.prefix(0));
    dense_->drain(&writer);
    counts_.pairs_out += writer.values();
    runs_.add(writer.finish());
  }
  arena_.reset();
  arena_.add_subkey(text_of(subkey.cell), 0);
}

MapBuffer::Counts MapBuffer::flush() {
  settle();
  write_run();
  counts_.pairs_in -= std::exchange(side_pairs_, 0);
  return std::exchange(counts_, {});
}

void MapBuffer::discard() {
  failure_ = nullptr;
  needs_subkey_ = false;
  table_.clear();  // A combiner may have thrown while a run was half written.
  if (dense_) dense_->drain(nullptr);
  count_ = 0;
  flush();
}

}  // namespace mrmpi
