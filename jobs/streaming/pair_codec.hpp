#pragma once

#include <cstdint>
#include <optional>

#include "streaming/key_fields.hpp"
#include "streaming/step.hpp"

namespace mrmpi::streaming {

/// Turns a job's pairs into those that the engine sorts by bytes, and back. They are the same
/// unless there is a comparator. Then keys that compare equal must keep their input order, so:
///
///     key   = sort key, 4-byte part
///     value = 4-byte size of the job's key, that key, the job's value
class PairCodec {
 public:
  std::optional<KeyFields> partitioner;
  std::optional<KeyFields> comparator;
  /// Keys are offsets, which Hadoop hashes as numbers.
  bool offset_keys = false;
  /// The engine chooses the parts, by ranges of keys.
  bool total_order = false;

  /// The part of a job's key.
  [[nodiscard]] std::uint32_t part_of(PaddedView key, std::uint32_t parts) const;
  [[nodiscard]] std::uint32_t part_of_encoded(PaddedView key, std::uint32_t parts) const;

  /// Call encode() and decode() only if there is a comparator. What encode() returns lasts until
  /// its next call.
  Pair encode(Pair pair, std::uint32_t parts);
  static Pair decode(PaddedView value) {
    const PaddedView both = value.substr(sizeof(std::uint32_t));
    const auto key_size = load<std::uint32_t>(value.data());
    return {both.substr(0, key_size), both.substr(key_size)};
  }

 private:
  PaddedString key_;
  PaddedString value_;
};

}  // namespace mrmpi::streaming
