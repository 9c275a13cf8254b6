#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <vector>

#include "mrmpi/map/key_table.hpp"
#include "mrmpi/map/partition.hpp"
#include "mrmpi/runs/format.hpp"

namespace mrmpi {

class RunList;

struct MapLimits {
  /// All that the buffer may take. It must hold a largest key, subkey and value, and 1 MiB more.
  std::uint64_t memory_bytes = 0;
  /// A run is written once this much is used, though more would fit.
  std::uint64_t run_bytes = 0;
  /// For keys and for subkeys.
  std::uint64_t key_bytes = 0;
  std::uint64_t value_bytes = 0;
};

/// Collects pairs and turns them into sorted runs. Each distinct key is stored once, so the cost of
/// partitioning, sorting and sending is per key and not per pair.
class MapBuffer {
 public:
  MapBuffer(const RecordFormat& format, Partitions partitions, MapLimits limits, RunList& runs);

  void add(PaddedView key, std::uint64_t number, EntryKind kind = EntryKind::key) {
    if (kind == EntryKind::side_key) ++side_pairs_;
    PendingPair* pair = next_;
    pair->value = number;
    pair->head = EntryHead(kind, key.size());
    if (key.size() <= PendingPair::kShortKey) [[likely]] {
      pair->set_short_key(key);
    } else {
      stage_key(key, *pair);
    }
    if ((next_ = pair + 1) >= batch_end_) [[unlikely]] {
      settle();
    }
  }
  void add(PaddedView key, std::string_view value, EntryKind kind = EntryKind::key) {
    add(key, stage(value, limits_.value_bytes, "value"), kind);
  }
  /// Holds for the pairs that follow.
  void set_subkey(std::string_view subkey);

  /// Takes in the pairs that wait in the batch.
  void settle();
  /// Writes all pairs so far as a run.
  void flush();

  /// After a flush: the pairs added, and those left after combining. Side pairs aren't counted.
  [[nodiscard]] std::uint64_t pairs_in() const { return pairs_in_ - side_pairs_; }
  [[nodiscard]] std::uint64_t pairs_out() const { return pairs_out_; }
  /// Whether a settled key of a job with text keys held a NUL or wasn't UTF-8.
  [[nodiscard]] bool saw_stray_bytes() const { return saw_stray_bytes_; }

 private:
  static constexpr std::size_t kBatch = KeyTable::kMostPairs;

  /// Where bytes wait in staged_: the offset in the high half and the size in the low one.
  using Staged = std::uint64_t;

  struct PendingSubkey {
    std::uint32_t first_pair;
    Staged text;
  };

  Staged stage(std::string_view bytes, std::uint64_t limit, const char* what);
  [[nodiscard]] PaddedView staged(Staged where) const {
    return {staged_.view().data() + (where >> 32U), static_cast<std::uint32_t>(where)};
  }
  void stage_key(PaddedView key, PendingPair& pair);

  void take_in(std::span<const PendingPair> pairs);
  void log(std::span<const PendingPair> pairs, KeyTable::Found found);
  void fold(std::span<const PendingPair> pairs, KeyTable::Found found);
  void open_subkey(PaddedView subkey, std::uint32_t first_pair);
  void partition(KeyTable::Found found);
  void write_run();

  /// What follows it pads its last key.
  std::array<PendingPair, kBatch> batch_{};
  PendingPair* next_ = batch_.data();
  /// Moved to the start to have the batch settled early.
  PendingPair* batch_end_ = batch_.data() + kBatch;
  std::vector<PendingSubkey> pending_subkeys_;
  PaddedString staged_;
  /// Room for partition().
  std::array<PaddedView, kBatch> new_keys_;
  std::array<KeyHash, kBatch> new_hashes_{};

  const RecordFormat& format_;
  Partitions partitions_;
  MapLimits limits_;
  RunList& runs_;

  KeyTable table_;
  Region arena_memory_;
  Arena arena_;
  std::uint32_t subkey_entry_ = 0;

  /// Thrown again and again, so that a job which catches it can't go on with pairs missing.
  std::exception_ptr failure_;
  std::uint64_t pairs_in_ = 0;
  std::uint64_t side_pairs_ = 0;
  std::uint64_t pairs_out_ = 0;
  bool saw_stray_bytes_ = false;
};

}  // namespace mrmpi
