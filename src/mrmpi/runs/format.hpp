#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "mrmpi/base/padded.hpp"
#include "mrmpi/base/varint.hpp"

// A run is records sorted by key, then subkey, then input order. A key starts with the number of
// its partition. Keys and subkeys leave out the bytes that they share with the one before.
//
//     record = key size(subkey) subkey values               the first record of a key
//            | varint(2 * size(rest)) shared rest values    a later one; rest is the subkey's
//     key    = varint(2 * size(rest) + 1) shared rest
//     values = varint(2 * size(list)) list                  one value
//            | varint(2 * size(list) + 1) list count
//
// A list of numbers holds zigzag varints of the differences, starting from 0. A list of strings
// holds a varint size and the bytes of each. A list ends with the value that takes it to 4 KiB, and
// the rest continue in further records.

namespace mrmpi {

using NumberCombiner = std::function<std::uint64_t(std::uint64_t total, std::uint64_t next)>;

/// Folds the values of one key and subkey into one.
class StringCombiner {
 public:
  StringCombiner() = default;
  StringCombiner(const StringCombiner&) = delete;
  StringCombiner& operator=(const StringCombiner&) = delete;
  virtual ~StringCombiner() = default;

  virtual void start(PaddedView value) = 0;
  virtual void add(PaddedView value) = 0;
  /// Valid until the next start().
  virtual PaddedView total() = 0;
};

/// All that the engine knows of a job's keys and values.
struct RecordFormat {
  /// Values are 64-bit numbers. If not, they are strings of bytes.
  bool numbers = false;
  bool subkeys = false;
  /// Keys are meant to be text, so stray bytes in them earn a warning.
  bool text_keys = false;
  NumberCombiner combine_numbers;
  /// combine_numbers is plain addition, which is worth doing inline.
  bool combiner_adds = false;
  std::shared_ptr<StringCombiner> combine_strings;
  /// Empty for Hadoop's hash.
  std::function<std::uint64_t(PaddedView key, std::uint32_t parts)> partitioner;

  [[nodiscard]] bool combines() const { return combine_numbers || combine_strings; }
};

/// Partitions 0 to parts - 1 become the part files, and one more holds the side table.
class Partitions {
 public:
  static constexpr std::uint32_t kMostParts = 1'000'000;

  explicit Partitions(std::uint32_t parts)
      : parts_(parts), prefix_bytes_((static_cast<std::size_t>(std::bit_width(end())) + 7) / 8) {}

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
  std::size_t prefix_bytes_;
};

/// One record's values, encoded.
using EncodedValues = std::string_view;

/// What is left of them to decode.
struct ValueList {
  ValueList() = default;
  explicit ValueList(EncodedValues values) : at(values.data()), end(at + values.size()) {}

  const char* at = nullptr;
  const char* end = nullptr;
  std::uint64_t previous = 0;

  [[nodiscard]] bool empty() const { return at == end; }
  std::uint64_t take_number() {
    const std::uint64_t zigzag = take_varint(at);
    return previous += (zigzag >> 1U) ^ -(zigzag & 1U);
  }
  PaddedView take_string() {
    const std::size_t size = take_small_varint(at);
    at += size;
    return {at - size, size};
  }
};

}  // namespace mrmpi
