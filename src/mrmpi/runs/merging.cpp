#include "mrmpi/runs/merging.hpp"

#include <algorithm>
#include <iterator>

#include "mrmpi/runs/cursor.hpp"
#include "mrmpi/runs/run_writer.hpp"

namespace mrmpi {

namespace {

/// Small reads keep all cursors in the cache. Reads from a file grow where memory allows.
constexpr std::size_t kSmallRead = 8 * kKiB;
constexpr std::size_t kLargeRead = 256 * kKiB;
constexpr std::size_t kMostFanIn = 4096;

/// Copies a partition. `last_prefix` is that of the last one copied.
template <class Value>
void copy_groups(Groups& groups, const PaddedString& last_prefix, RunWriter& writer,
                 Value (ValueList::*take)()) {
  for (bool is_first = true; groups.next_key(); is_first = false) {
    writer.start_key(groups.run_key(), is_first
                                           ? common_prefix(groups.run_key(), last_prefix.view())
                                           : groups.key_shared());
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

std::uint64_t largest_record(std::span<const Segment> segments) {
  std::uint64_t largest = 0;
  for (const Segment& segment : segments) largest = std::max(largest, segment.largest_record);
  return largest;
}

std::size_t Merging::fan_in(std::uint64_t largest_record) const {
  const std::uint64_t fitting = memory_bytes / Cursor::memory_bytes(largest_record, kSmallRead);
  return std::clamp<std::uint64_t>(fitting, 2, kMostFanIn);
}

// NOLINTNEXTLINE(misc-no-recursion): merge() is given no more than one pass takes
std::unique_ptr<Groups> Merging::open(std::vector<Segment> segments, const Place& start) const {
  const std::size_t most = fan_in(largest_record(segments));
  for (std::size_t at = 0; segments.size() > most; ++at) {
    if (at + 1 >= segments.size()) at = 0;
    const std::size_t count = std::min({most, segments.size() - most + 1, segments.size() - at});
    const auto first = segments.begin() + static_cast<std::ptrdiff_t>(at);
    const auto last = first + static_cast<std::ptrdiff_t>(count);
    *first = merge({std::make_move_iterator(first), std::make_move_iterator(last)}, start).whole();
    segments.erase(first + 1, last);
  }

  const std::uint64_t each = memory_bytes / std::max<std::size_t>(segments.size(), 1);
  std::vector<Cursor> cursors;
  cursors.reserve(segments.size());
  for (Segment& segment : segments) {
    const std::uint64_t spare =
        each - std::min(each, Cursor::memory_bytes(segment.largest_record, 0));
    const std::size_t read_bytes =
        segment.blob->in_memory() ? kSmallRead : std::clamp(spare, kSmallRead, kLargeRead);
    cursors.emplace_back(std::move(segment), start, read_bytes);
  }
  return std::make_unique<Groups>(std::move(cursors), partitions, poll);
}

// NOLINTNEXTLINE(misc-no-recursion)
Run Merging::merge(std::vector<Segment> segments, const Place& start,
                   const std::vector<bool>& dropped) const {
  Merging early = *this;
  early.poll = [this](std::uint64_t /*bytes*/) { poll(0); };
  const std::unique_ptr<Groups> groups = early.open(std::move(segments), start);
  RunWriter writer(format, runs);
  PaddedString last_prefix;
  while (const auto partition = groups->next_partition()) {
    groups->enter(*partition);
    if (!dropped.empty() && dropped[*partition]) continue;
    if (format.numbers) {
      copy_groups(*groups, last_prefix, writer, &ValueList::take_number);
    } else {
      copy_groups(*groups, last_prefix, writer, &ValueList::take_string);
    }
    last_prefix.assign(partitions.prefix(*partition));
  }
  return writer.finish();
}

}  // namespace mrmpi
