#pragma once

// A job's pairs as the engine has them: bytes and numbers, without their types.

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "mrmpi/detail/padded.hpp"

namespace mrmpi {

/// Folds the values of one key and subkey into one.
class StringCombiner {
 public:
  virtual ~StringCombiner() = default;
  virtual void start(PaddedView value) = 0;
  virtual void add(PaddedView value) = 0;
  /// The view lasts until the next start().
  virtual PaddedView total() = 0;
};

/// All that the engine knows of a job's keys and values.
struct PairFormat {
  /// Values are 64-bit numbers. If not, they are strings of bytes.
  bool numbers = false;
  bool subkeys = false;
  /// Keys are meant to be text, so stray bytes in them earn a warning.
  bool text_keys = false;
  /// The job gets values or subkeys as views, which must last until it is through with the key.
  bool keeps_views = false;
  std::function<std::uint64_t(std::uint64_t total, std::uint64_t next)> combine_numbers;
  /// combine_numbers is plain addition, which is worth doing inline.
  bool combiner_adds = false;
  std::shared_ptr<StringCombiner> combine_strings;
  /// Empty for Hadoop's hash.
  std::function<std::uint64_t(PaddedView key, std::uint32_t parts)> partitioner;
  /// If set, these see each two neighbouring keys, or subkeys of one key, and may throw.
  void (*check_keys)(PaddedView earlier, PaddedView later) = nullptr;
  void (*check_subkeys)(PaddedView earlier, PaddedView later) = nullptr;

  [[nodiscard]] bool combines() const { return combine_numbers || combine_strings; }
};

/// Some values of one key and subkey. Numbers are zigzag varints of their differences, starting
/// from 0. Strings each have a varint size before their bytes.
using EncodedValues = std::string_view;

/// Decodes EncodedValues one at a time.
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

/// Sorted pairs, walked once as keys of subkeys of values. Moving to the next key or subkey passes
/// over what is left of the present one.
class KeyGroups {
 public:
  /// False after the last key.
  virtual bool next_key() = 0;
  /// False after the key's last subkey.
  bool next_subkey() {
    if (std::exchange(before_first_subkey_, false)) return true;
    values_ = {};
    return edge_ <= Edge::subkey && seek_subkey();
  }
  /// The next values of the key, or of the subkey. Empty after the last.
  EncodedValues next_in_key() {
    before_first_subkey_ = false;
    return next_values(Edge::subkey);
  }
  EncodedValues next_in_subkey() {
    return before_first_subkey_ ? EncodedValues() : next_values(Edge::none);
  }

  [[nodiscard]] PaddedView key() const { return key_; }
  [[nodiscard]] PaddedView subkey() const { return subkey_; }

 protected:
  /// The largest unit that the next record starts. It is worked out ahead, so that a key with one
  /// record takes one virtual call.
  enum class Edge : std::uint8_t { unknown, none, subkey, key, partition, end };

  ~KeyGroups() = default;

  /// Moves to the key's next subkey, if it has one, and sets `values_`.
  virtual bool seek_subkey() = 0;
  /// The next record's values, unless it starts something larger than `most`.
  virtual EncodedValues take_values(Edge most) = 0;

  PaddedView key_;
  PaddedView subkey_;
  /// The values of the present key's or subkey's first record, until they are handed out.
  EncodedValues values_;
  Edge edge_ = Edge::unknown;
  bool before_first_subkey_ = false;

 private:
  EncodedValues next_values(Edge most) {
    if (!values_.empty()) return std::exchange(values_, {});
    return edge_ <= most ? take_values(most) : EncodedValues();
  }
};

}  // namespace mrmpi
