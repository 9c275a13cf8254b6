#include "runs/merging.hpp"

#include <algorithm>
#include <iterator>

#include "runs/cursor.hpp"
#include "runs/run_writer.hpp"

namespace mrmpi {

namespace {

/// Small reads keep all cursors in the cache. Reads from a file grow where memory allows.
constexpr std::size_t kSmallRead = 8 * kKiB;
constexpr std::size_t kLargeRead = 256 * kKiB;
constexpr std::size_t kMostFanIn = 4096;
/// Copies of its largest record that a merge of two holds, and those that aren't in its cursors.
constexpr std::uint64_t kCopiesInAll = 10;
constexpr std::uint64_t kCopiesBeside = 6;

/// Copies a partition.
template <class Value>
void copy_groups(Groups& groups, RunWriter& writer, Value (ValueList::*take)()) {
  while (groups.next_key()) {
    writer.start_key(groups.key(), groups.key_shared());
    while (groups.next_subkey()) {
      ValueList list(groups.next_in_subkey());
      writer.add(groups.subkey(), (list.*take)(), [&](Value& value) {
        if (list.empty() && (list = ValueList(groups.next_in_subkey())).empty()) return false;
        value = (list.*take)();
        return true;
      });
    }
  }
}

}  // namespace

std::vector<Segment> whole_segments(std::span<const Run> runs) {
  std::vector<Segment> segments;
  for (const Run& run : runs) segments.push_back(run.whole());
  return segments;
}

void Merging::join(std::span<const Run> neighbours, const std::vector<bool>& dropped) const {
  Run joined = merge(whole_segments(neighbours), {}, dropped);
  joined.splits = {neighbours.front().splits.begin, neighbours.back().splits.end};
  runs.add(std::move(joined));
}

// NOLINTNEXTLINE(misc-no-recursion): merge() is given no more than one pass takes
std::unique_ptr<Groups> Merging::open(std::vector<Segment> segments, const Place& start) const {
  std::uint64_t largest = 0;
  for (const Segment& segment : segments) largest = std::max(largest, segment.largest_record);
  const std::uint64_t needed = std::max(memory_bytes, kCopiesInAll * largest);
  runs.store().give_up(needed - memory_bytes);
  const std::uint64_t for_cursors = needed - kCopiesBeside * largest;

  const std::size_t most = std::clamp<std::uint64_t>(
      for_cursors / Cursor::memory_bytes(largest, kSmallRead), 2, kMostFanIn);
  for (std::size_t at = 0; segments.size() > most; ++at) {
    if (at + 1 >= segments.size()) at = 0;
    const std::size_t count = std::min({most, segments.size() - most + 1, segments.size() - at});
    const auto first = segments.begin() + static_cast<std::ptrdiff_t>(at);
    const auto last = first + static_cast<std::ptrdiff_t>(count);
    *first = merge({std::make_move_iterator(first), std::make_move_iterator(last)}, start).whole();
    segments.erase(first + 1, last);
  }

  const std::uint64_t each = for_cursors / std::max<std::size_t>(segments.size(), 1);
  std::vector<Cursor> cursors;
  cursors.reserve(segments.size());
  for (Segment& segment : segments) {
    const std::uint64_t spare =
        each - std::min(each, Cursor::memory_bytes(segment.largest_record, 0));
    const std::size_t read_bytes =
        segment.blob->in_memory() ? kSmallRead : std::clamp(spare, kSmallRead, kLargeRead);
    cursors.emplace_back(std::move(segment), start, read_bytes);
  }
  return std::make_unique<Groups>(std::move(cursors), start, partitions, poll);
}

// NOLINTNEXTLINE(misc-no-recursion)
Run Merging::merge(std::vector<Segment> segments, const Place& start,
                   const std::vector<bool>& dropped) const {
  Merging early = *this;
  early.poll = [this](std::uint64_t /*bytes*/) { poll(0); };
  const std::unique_ptr<Groups> groups = early.open(std::move(segments), start);
  RunWriter writer(format, runs);

  while (const auto partition = groups->next_partition()) {
    groups->enter(*partition);
    if (!dropped.empty() && dropped[*partition]) continue;
    writer.start_partition(partitions.prefix(*partition));
    if (format.numbers) {
      copy_groups(*groups, writer, &ValueList::take_number);
    } else {
      copy_groups(*groups, writer, &ValueList::take_string);
    }
  }
  return writer.finish();
}

}  // namespace mrmpi
