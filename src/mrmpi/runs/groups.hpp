#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "mrmpi/base/ticker.hpp"
#include "mrmpi/runs/format.hpp"

namespace mrmpi {

class Cursor;
class Merger;

/// Merged records, walked in one pass as partitions of keys of subkeys of values. Moving on at one
/// level passes over whatever is left at the levels below.
class Groups {
 public:
  /// Told of each key, once its values are counted, that has more than the number it last returned.
  using KeyWatcher = std::function<std::uint64_t(PaddedView key, std::uint64_t values)>;

  /// `poll` is called often with the bytes passed since, and may throw.
  Groups(std::vector<Cursor> cursors, Partitions partitions,
         std::function<void(std::uint64_t)> poll);
  Groups(const Groups&) = delete;
  Groups& operator=(const Groups&) = delete;
  ~Groups();

  /// Whether `partition` has any keys. Ask in rising order.
  bool enter(std::uint32_t partition);
  /// The next partition that has keys, for enter().
  std::optional<std::uint32_t> next_partition();
  /// False at the end of the partition.
  bool next_key();
  /// False at the end of the key.
  bool next_subkey();
  /// The key's next values; empty at its end.
  EncodedValues next_in_key() { return take(Edge::subkey); }
  /// The subkey's next values; empty at its end.
  EncodedValues next_in_subkey() { return take(Edge::none); }

  /// Without the partition's prefix. It lasts until the next key.
  [[nodiscard]] PaddedView key() const { return key_.view().substr(partitions_.prefix_bytes()); }
  [[nodiscard]] PaddedView run_key() const { return key_.view(); }
  /// How many bytes run_key() shares with the one before.
  [[nodiscard]] std::size_t key_shared() const { return key_shared_; }
  [[nodiscard]] PaddedView subkey() const { return subkey_.view(); }

  void watch_keys(KeyWatcher watcher) {
    watch_over_ = watcher ? 0 : UINT64_MAX;
    watcher_ = std::move(watcher);
  }
  [[nodiscard]] std::uint64_t keys_passed() const { return keys_passed_; }
  [[nodiscard]] std::uint64_t values_passed() const { return values_passed_; }

 private:
  /// What the merger's top record starts, or `taken` once it has been handed out.
  enum class Edge : std::uint8_t { none, subkey, key, partition, end, taken };

  Edge peek();
  EncodedValues take(Edge most);

  std::unique_ptr<Merger> merger_;
  Partitions partitions_;
  std::uint64_t polled_at_ = 0;
  Ticker ticker_;
  Edge edge_;
  PaddedString key_;
  std::size_t key_shared_ = 0;
  PaddedString subkey_;
  KeyWatcher watcher_;
  std::uint64_t watch_over_ = UINT64_MAX;
  std::uint64_t keys_passed_ = 0;
  std::uint64_t values_passed_ = 0;
  std::uint64_t values_before_key_ = 0;
};

}  // namespace mrmpi
