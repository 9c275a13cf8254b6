#pragma once

#include <boost/serialization/vector.hpp>
#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runs/blob.hpp"

namespace mrmpi {

/// The splits numbered from `begin` up to `end`.
struct SplitRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  auto operator<=>(const SplitRange&) const = default;
  auto packed() { return std::tie(begin, end); }
};

/// A place in the order of all records.
struct Place {
  /// The key, with its partition's prefix.
  std::string key;
  std::string subkey;
  /// Records that agree in the rest go by the first split of their run, which is input order.
  std::uint64_t split = 0;

  auto operator<=>(const Place&) const = default;

  auto packed() { return std::tie(key, subkey, split); }
};

/// A sample of a run's records, and a point at which reading can start.
struct Mark {
  static constexpr std::size_t kMostBytes = 256;

  std::string key;
  std::string subkey;
  /// False if the key or subkey was too long to keep. Then the mark is only a sample.
  bool whole = true;
  std::uint64_t offset = 0;
  /// An estimate of the work to reduce the records from here to the next mark.
  std::uint64_t weight = 0;

  auto packed() { return std::tie(key, subkey, whole, offset, weight); }
};

/// Consecutive records of a run.
struct Segment {
  std::shared_ptr<Blob> blob;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  /// No record is larger, even with its key and subkey written in full.
  std::uint64_t largest_record = 0;
  /// The first split of its run.
  std::uint64_t split = 0;
  /// Set it if the segment will be read again. Otherwise take() gives up the bytes that it has
  /// read.
  bool is_kept = false;

  /// Reads its next bytes, and moves past them.
  void take(std::span<char> into) {
    blob->read_at(begin, into);
    if (!is_kept) blob->discard(begin, begin + into.size());
    begin += into.size();
  }
};

/// Sorted map output: the one unit that is spilled, checkpointed and sent. See format.hpp.
struct Run {
  std::shared_ptr<Blob> blob;
  std::vector<Mark> marks;
  std::uint64_t values = 0;
  std::uint64_t largest_record = 0;
  /// The splits that the run's pairs come from. Only the first and the last of them may have pairs
  /// in other runs too. Such runs are from one rank, which keeps them in order.
  SplitRange splits;

  [[nodiscard]] Segment whole() const {
    return {blob, 0, blob->size(), largest_record, splits.begin};
  }

  /// All but the blob.
  auto packed() { return std::tie(marks, values, largest_record, splits); }
};

/// Joins neighbouring marks wherever they weigh no more than `spacing` together.
void thin_marks(std::vector<Mark>& marks, std::uint64_t spacing);

/// A rank's runs. Their marks are thinned as they grow, to stay in bounded memory.
class RunList {
 public:
  RunList(PageStore& store, std::size_t ranks) : store_(store), most_marks_(4096 + 32 * ranks) {}

  void add(Run run);
  /// Removes the runs from index `first` on.
  std::vector<Run> take(std::size_t first = 0);

  [[nodiscard]] std::span<Run> all() { return runs_; }
  [[nodiscard]] PageStore& store() const { return store_; }
  [[nodiscard]] std::size_t most_marks() const { return most_marks_; }
  [[nodiscard]] std::uint64_t mark_spacing() const { return mark_spacing_; }
  /// The values of all runs so far that didn't fit in memory.
  [[nodiscard]] std::uint64_t spilled_values() const { return spilled_values_; }

 private:
  PageStore& store_;
  std::vector<Run> runs_;
  std::size_t most_marks_;
  std::size_t marks_ = 0;
  std::uint64_t mark_spacing_ = 16;
  std::uint64_t spilled_values_ = 0;
};

}  // namespace mrmpi
