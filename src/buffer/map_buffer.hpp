#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <optional>
#include <vector>

#include "base/partition.hpp"
#include "base/region.hpp"
#include "buffer/dense_totals.hpp"
#include "buffer/key_table.hpp"
#include "buffer/run_growth.hpp"
#include "runs/format.hpp"

namespace mrmpi {

class RunList;

struct MapLimits {
  /// All that the buffer may take. It must hold a largest key, subkey and value, and 1 MiB more.
  std::uint64_t memory_bytes = 0;
  /// A run is written once its keys take half of this, or all else three quarters.
  std::uint64_t run_bytes = 0;
  /// The largest key or subkey, and the largest value, that a job may emit.
  std::uint64_t key_bytes = 0;
  std::uint64_t value_bytes = 0;
  /// For DenseTotals, beside `memory_bytes`. It is 0 unless the job combines numbers.
  std::uint64_t dense_bytes = 0;
  /// Runs stay this small until RunGrowth finds that larger ones would pay.
  std::uint64_t quick_run_bytes = UINT64_MAX;
};

/// Collects pairs and turns them into sorted runs. Each distinct key is stored once, so the cost of
/// partitioning, sorting and sending is per key and not per pair.
class MapBuffer final : public PairBatch {
 public:
  /// What has passed through the buffer. Side pairs aren't counted.
  struct Counts {
    std::uint64_t pairs_in = 0;
    /// Those that were left after combining.
    std::uint64_t pairs_out = 0;
  };

  MapBuffer(const PairFormat& format, Partitions partitions, MapLimits limits, RunList& runs);

  void set_subkey(std::string_view subkey) override;
  void settle() override;

  /// Call it before each split, once earlier pairs are settled. A job with subkeys must then set
  /// one before its first pair. If not `partitioned`, all pairs go to partition 0, and the caller
  /// must flush() them before it emits partitioned ones.
  void start_split(bool partitioned = true);
  /// Writes all pairs so far as a run, and returns the counts since the last call.
  Counts flush();
  /// Forgets the pairs that aren't in a run yet, and the counts.
  void discard();

  /// Whether a settled key of a job with text keys has held a NUL, or wasn't UTF-8, in this split.
  [[nodiscard]] bool saw_stray_bytes() const { return saw_stray_bytes_; }

 private:
  struct PendingSubkey {
    std::uint32_t first_pair;
    Staged text;
  };

  [[nodiscard]] PaddedView staged(Staged where) const {
    return {staged_.view().data() + (where >> 32U), static_cast<std::uint32_t>(where)};
  }
  void stage_key(std::string_view key, bool is_side) override;
  void refuse(std::string_view bytes, std::uint64_t limit, const char* what) override;

  void take_in(std::uint32_t pairs);
  /// Returns how many pairs are left for the table, at the start of the batch.
  std::uint32_t take_dense(DenseTotals& dense, std::uint32_t pairs);
  /// `keys` has the number of each pair's key. Those from `first_new` on came with this batch.
  void log(std::span<const std::uint32_t> keys);
  void fold(std::span<const std::uint32_t> keys, std::uint32_t first_new);
  void partition(std::uint32_t first_new);
  /// Whether the new keys in `cells` are UTF-8 without NULs. partition() must have hashed them.
  bool are_clean_utf8(std::span<const KeyCell> cells);
  void make_room(std::uint32_t pairs);
  void write_run();

  std::vector<PendingSubkey> pending_subkeys_;
  /// By pair: where its key waits, if that is long.
  std::array<Staged, kMostPairs> long_keys_{};
  /// Room for partition().
  std::array<PaddedView, kMostPairs> new_keys_;
  std::array<KeyHash, kMostPairs> new_hashes_{};
  PaddedString short_keys_;

  const PairFormat& format_;
  Partitions partitions_;
  MapLimits limits_;
  RunList& runs_;

  /// The table, and then the arena.
  Region memory_;
  std::size_t most_keys_;
  KeyTable table_;
  Arena arena_;
  std::optional<DenseTotals> dense_;

  /// A run is written once the arena has used this much.
  std::size_t arena_bytes_ = 0;
  /// Present while runs are smaller than they may be.
  std::optional<RunGrowth> growth_;

  /// Thrown again and again, so that a job which catches it can't go on with pairs missing.
  std::exception_ptr failure_;
  Counts counts_;
  bool needs_subkey_ = false;
  bool partitioned_ = true;
  bool saw_stray_bytes_ = false;
};

}  // namespace mrmpi
