#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string>

#include "mrmpi/detail/padded.hpp"
#include "mrmpi/detail/pair_format.hpp"

// A run is records sorted by key, then subkey, then input order. A key starts with the number of
// its partition. Keys and subkeys leave out the bytes that they share with the one before.
//
//     record = key size(subkey) subkey values               the first record of a key
//            | varint(2 * size(rest)) shared rest values    a later one; rest is the subkey's
//     key    = varint(2 * size(rest) + 1) shared rest
//     values = varint(2 * size(list)) list                  one value
//            | varint(2 * size(list) + 1) list count
//
// A list is EncodedValues. It ends with the value that takes it to 4 KiB, and the rest continue in
// further records.

namespace mrmpi {

/// Partitions 0 to parts - 1 become the part files, and one more holds the side table.
///
/// In a total order, the map phase puts all the parts' keys in partition 0. They are told apart
/// afterwards, by the keys at which they start.
class Partitions {
 public:
  static constexpr std::uint32_t kMostParts = 1'000'000;

  explicit Partitions(std::uint32_t parts, bool total_order = false)
      : parts_(parts),
        total_order_(total_order),
        prefix_bytes_((static_cast<std::size_t>(std::bit_width(end())) + 7) / 8) {}

  /// Whether the map phase has a choice of parts for a key.
  [[nodiscard]] bool are_chosen_in_map() const { return parts_ > 1 && !total_order_; }
  [[nodiscard]] bool need_cuts() const { return parts_ > 1 && total_order_; }
  /// `cuts` are the rising run keys at which parts 1, 2... start, and must last. If there are too
  /// few, the last parts are empty.
  void set_cuts(std::span<const std::string> cuts) { cuts_ = cuts; }
  /// The run key at which a partition starts.
  [[nodiscard]] std::string start(std::uint32_t partition) const {
    return partition > 0 && partition <= cuts_.size() ? cuts_[partition - 1] : prefix(partition);
  }
  /// The partition that holds a run key. Without cuts, that is the number which starts the key.
  [[nodiscard]] std::uint32_t holding(std::string_view run_key) const {
    const auto passed = std::upper_bound(cuts_.begin(), cuts_.end(), run_key) - cuts_.begin();
    return of(run_key) == 0 ? static_cast<std::uint32_t>(passed) : of(run_key);
  }

  [[nodiscard]] std::uint32_t parts() const { return parts_; }
  [[nodiscard]] std::uint32_t side() const { return parts_; }
  [[nodiscard]] std::uint32_t end() const { return parts_ + 1; }

  /// The size of the big-endian number that starts each key of a run.
  [[nodiscard]] std::size_t prefix_bytes() const { return prefix_bytes_; }
  [[nodiscard]] std::string prefix(std::uint32_t partition) const {
    std::string bytes(prefix_bytes_, '\0');
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte, partition >>= 8U) {
      *byte = static_cast<char>(partition);
    }
    return bytes;
  }
  [[nodiscard]] std::uint32_t of(std::string_view run_key) const {
    std::uint32_t partition = 0;
    for (const char byte : run_key.substr(0, prefix_bytes_)) {
      partition = partition << 8U | static_cast<std::uint8_t>(byte);
    }
    return partition;
  }

 private:
  std::uint32_t parts_;
  bool total_order_;
  std::size_t prefix_bytes_;
  std::span<const std::string> cuts_;
};

}  // namespace mrmpi
