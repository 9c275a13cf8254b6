#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mrmpi/context.hpp"
#include "mrmpi/detail/byte_set.hpp"
#include "mrmpi/detail/codec.hpp"
#include "mrmpi/detail/units.hpp"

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

/// Where a part may be cut, so that several ranks reduce it. The file is the same either way.
enum class Slicing : std::uint8_t {
  /// Nowhere: one reducer sees the whole part, and can keep state from key to key.
  whole_parts,
  /// The job's keys are independent.
  between_keys,
  /// One key may be shared too. See Output::key_began_earlier and key_ends_later.
  between_subkeys,
  between_values,
};

/// Values of Settings::split_bytes. kAnySplits lets the engine choose, by the size of the input.
inline constexpr std::uint64_t kAnySplits = 0;
inline constexpr std::uint64_t kHadoopSplits = 128 * kMiB;
inline constexpr std::uint64_t kWholeFiles = UINT64_MAX;

/// For a job that runs programs written for Hadoop, which can tell how their tasks are laid out.
/// There is one part by default, or one for each split in a map-only run, and parts are named
/// part-NNNNN. An INPUT given twice is read twice, and a compressed file is one split.
struct HadoopRules {
  /// Splits get smaller than Settings::split_bytes to make this many, but not below the least size.
  std::uint64_t wanted_splits = 1;
  std::uint64_t least_split_bytes = 1;
  /// If set, a split is this many lines, whatever their size.
  std::uint64_t lines_per_split = 0;
  bool reads_subfolders = true;
};

/// INPUTs that a job reads for itself. Their splits follow the files', and have no records.
struct OwnInput {
  /// The work of each split, in bytes of plain text.
  std::vector<std::uint64_t> split_weights;
  /// A hash that changes when they do.
  std::uint64_t fingerprint = 0;
  /// Folders that InputFiles::root() must hold.
  std::vector<std::filesystem::path> roots;
};

/// How a job wants to be run. docs/api.md has more on each member.
struct Settings {
  // Set by the engine: --memory, whether --reducers is 0, and whether the job's parts are typed
  // columns (--format hdf5). A job that writes only text can refuse that in configure().
  std::uint64_t memory_bytes = 0;
  bool map_only = false;
  bool columns = false;

  Records records = Records::lines;
  ByteSet separators = kWhitespace;
  /// A job that has start_split() or finish_split() can tell where splits fall, and starts with
  /// kHadoopSplits.
  std::uint64_t split_bytes = kAnySplits;
  /// If set, sees the first 4 KiB of each file, and says whether it must be one split.
  std::function<bool(std::string_view head)> keep_whole;
  /// Ends the message when too many lines are skipped: what the job expected, and what to try.
  std::string skip_advice;
  /// If not 0, the input is binary records of this size, and map() gets one at a time.
  std::uint64_t record_bytes = 0;
  /// If not 0, the step has this many parts, whatever --reducers says.
  std::uint32_t parts = 0;
  /// Each part has a range of the keys, so that the parts in turn are in order.
  bool total_order = false;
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

  // Few jobs need the rest.

  /// If set, sees the name and the first 4 KiB of each file, and says what its records are.
  std::function<FileForm(std::string_view name, std::string_view head)> form_of;
  /// The columns that the job may read. A table's header is known by one of them, and a Parquet
  /// file's others are left unread.
  std::vector<std::string> headings;
  /// If set, the summary says that the input was read as this.
  std::string read_as;

  /// Each split's pairs are sorted and go through Job::combine_split.
  bool combines_splits = false;
  /// A split or a part is tried this often, if the job throws AttemptFailed.
  unsigned map_attempts = 1;
  unsigned reduce_attempts = 1;
  /// If set, pairs from emit_side() are reduced into the file of this name in _meta.
  std::string side_table;
  /// Plain text parts and the side table get a block index, with which readers seek and verify.
  bool block_index = false;
  /// The parts and the side table are tables of the compact index. See Output::entries.
  bool writes_tables = false;
  /// With Slicing::between_subkeys: a key's subkeys that agree in their first so many bytes stay in
  /// one slice.
  std::size_t sliced_subkey_bytes = SIZE_MAX;
  OwnInput own_input;
  std::optional<HadoopRules> hadoop;
  /// Filled in from the job's types, and by TypedSettings.
  PairFormat format;
};

/// The settings, and those that need the job's types.
template <class K, class V>
struct TypedSettings : Settings {
  /// `combine(V total, V next)` returns their total. It must be associative, and may be applied to
  /// any neighbouring values of a key and subkey, any number of times.
  template <class Combine>
  void combine_with(Combine combine) {
    // NOLINTNEXTLINE(performance-unnecessary-value-param): `combine` may take them by value
    combiner = [combine](V total, V next) mutable {
      return static_cast<V>(combine(std::move(total), std::move(next)));
    };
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
    format.partitioner = [partition](PaddedView key, std::uint32_t count) {
      return static_cast<std::uint64_t>(partition(KeyCodec<K>::decode(key), count));
    };
  }

  /// Set by combine_with(), for the default reduce().
  std::function<V(V total, V next)> combiner{};
};

}  // namespace mrmpi
