#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "base/keeper.hpp"
#include "base/ticker.hpp"
#include "runs/format.hpp"

namespace mrmpi {

class Cursor;
class Merger;
struct Place;

/// Merged records, walked once. Enter a partition, and then read its keys as KeyGroups.
class Groups final : public KeyGroups {
 public:
  /// Called after a key's last value, with the key and its number of values. It returns a
  /// threshold: later keys are reported only if they have more values than that.
  using KeyWatcher = std::function<std::uint64_t(PaddedView key, std::uint64_t values)>;

  /// `poll` is called often with the bytes passed since, and may throw.
  Groups(std::vector<Cursor> cursors, const Place& start, Partitions partitions,
         std::function<void(std::uint64_t)> poll);
  Groups(const Groups&) = delete;
  Groups& operator=(const Groups&) = delete;
  ~Groups();

  /// Call it before a job's code reads the groups. It turns on what `format` asks for: checks of
  /// the order of keys and subkeys, and copies that keep views valid, in `view_bytes` of memory.
  void serve_job(const PairFormat& format, std::uint64_t view_bytes);

  /// Skips to `partition`, and returns whether it has any keys. Enter partitions in rising order.
  bool enter(std::uint32_t partition);
  /// The same for the run keys from `begin` up to `end`, which lie in one partition. An empty `end`
  /// stands for that of the partition.
  void enter(std::string begin, std::string end);
  /// The next partition that has keys, for enter().
  std::optional<std::uint32_t> next_partition();

  bool next_key() override;
  /// How many bytes key() shares with the one before it in its partition.
  [[nodiscard]] std::size_t key_shared() const { return key_shared_; }

  void watch_keys(KeyWatcher watcher) {
    watch_over_ = watcher ? 0 : UINT64_MAX;
    watcher_ = std::move(watcher);
  }
  [[nodiscard]] std::uint64_t keys_passed() const { return keys_passed_; }
  [[nodiscard]] std::uint64_t values_passed() const { return values_passed_; }

 private:
  bool seek_subkey() override;
  EncodedValues take_values(Edge most) override;
  /// What the merger's top record starts, once the last one taken has been popped.
  Edge peek();
  void pop();
  EncodedValues take_top();
  void start_subkey(bool is_first);

  // These do what serve_job() has asked for.

  void serve_subkey(bool is_first);
  EncodedValues keep_values(EncodedValues values);

  std::unique_ptr<Merger> merger_;
  Partitions partitions_;
  std::uint64_t polled_at_ = 0;
  Ticker ticker_;
  /// The present key, with its partition's prefix.
  PaddedString run_key_;
  PaddedString run_subkey_;
  std::size_t key_shared_ = 0;
  bool starts_partition_ = false;
  /// If not empty, a run key at which next_key() stops as it does at a new partition.
  std::string limit_;
  /// The key or subkey before, for a check.
  PaddedString earlier_;

  /// Set by serve_job(), if the format asks for anything.
  const PairFormat* format_ = nullptr;
  std::optional<Keeper> keeper_;
  bool keeps_values_ = false;

  KeyWatcher watcher_;
  std::uint64_t watch_over_ = UINT64_MAX;
  std::uint64_t keys_passed_ = 0;
  std::uint64_t values_passed_ = 0;
  std::uint64_t values_before_key_ = 0;
};

}  // namespace mrmpi
