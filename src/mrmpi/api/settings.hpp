#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "mrmpi/api/codec.hpp"
#include "mrmpi/base/byte_set.hpp"
#include "mrmpi/exchange/slicing.hpp"

namespace mrmpi {

/// What one call of map() is given.
enum class Records : std::uint8_t {
  /// A line without its end.
  lines,
  /// Many whole lines with their ends.
  line_blocks,
  /// Text that is cut only after one of Settings::separators. Lines can have any length.
  word_blocks,
};

/// How a job wants to be run. The defaults are Hadoop's.
struct Settings {
  /// Set by the engine: --memory, whether --reducers is 0, and whether the job's parts are typed
  /// columns (--format hdf5). A job that writes only text can refuse that in configure().
  std::uint64_t memory_bytes = 0;
  bool map_only = false;
  bool columns = false;

  Records records = Records::lines;
  ByteSet separators = kWhitespace;
  /// If set, sees the first 4 KiB of each file, and says whether it must be one split.
  std::function<bool(std::string_view head)> keep_whole;
  /// Ends the message when too many lines are skipped: what the job expected, and what to try.
  std::string skip_advice;

  Slicing slicing = Slicing::whole_parts;

  /// The part of --memory that the job's own data may take. It starts as a sixteenth.
  std::uint64_t job_bytes = 0;
  /// The memory that a record takes, as a multiple of its size. It sets the limit on lines.
  std::uint64_t record_cost = 2;

  /// Files that the result depends on, beside those that options name. A checkpoint knows them.
  std::vector<std::string> watched_files;
  /// Printed once, before the job starts.
  std::vector<std::string> warnings;
  /// Kept in _meta/result.json for readers of the result.
  std::map<std::string, std::string> properties;
  /// If set, pairs from emit_side() are reduced into the file of this name in _meta.
  std::string side_table;
  /// Plain text parts and the side table get a block index, with which readers seek and verify.
  bool block_index = false;
  /// Empty for "part-r-", or "part-m-" in a map-only run.
  std::string part_prefix;

  /// Filled in from the job's types, and by TypedSettings.
  RecordFormat format;
};

/// The settings, and those that need the job's types.
template <class K, class V>
struct TypedSettings : Settings {
  /// `combine(V total, V next)` returns their total. It must be associative, and may be applied to
  /// any neighbouring values of a key and subkey, any number of times.
  template <class Combine>
  void combine_with(Combine combine) {
    if constexpr (ValueCodec<V>::kIsNumber) {
      format.combiner_adds =
          std::is_integral_v<V> && !std::is_same_v<V, bool> &&
          (std::is_same_v<Combine, std::plus<>> || std::is_same_v<Combine, std::plus<V>>);
      format.combine_numbers = [combine](std::uint64_t total, std::uint64_t next) {
        using Number = ValueCodec<V>;
        return Number::to_number(
            static_cast<V>(combine(Number::from_number(total), Number::from_number(next))));
      };
    } else {
      format.combine_strings = std::make_shared<TypedCombiner<V, Combine>>(std::move(combine));
    }
  }

  /// `partition(key, parts)` returns the key's part, from 0 to parts - 1.
  template <class Partition>
  void partition_with(Partition partition) {
    format.partitioner = [partition](PaddedView key, std::uint32_t parts) {
      return static_cast<std::uint64_t>(partition(KeyCodec<K>::decode(key), parts));
    };
  }
};

}  // namespace mrmpi
