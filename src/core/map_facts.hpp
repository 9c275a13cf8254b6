#pragma once

#include <boost/serialization/utility.hpp>
#include <vector>

#include "base/counters.hpp"
#include "mrmpi/output.hpp"
#include "runs/run.hpp"

namespace mrmpi {

/// What mapping some splits yields beside their runs.
struct MapFacts {
  /// A file's index, and an offset in it.
  using Where = std::pair<std::uint32_t, std::uint64_t>;
  static constexpr Where kNowhere = {UINT32_MAX, 0};

  /// The splits, in the order in which they were mapped.
  std::vector<SplitRange> splits;
  /// The engine's counters, and the job's own.
  Counters counters;
  Counters job_counters;
  std::vector<Tally> tallies;
  std::uint64_t blank_lines = 0;
  Where first_skipped = kNowhere;
  /// What was wrong with that record, if the job said.
  std::string first_fault;
  /// The start of the first split that gave a key with a NUL or bytes that aren't UTF-8.
  Where first_stray = kNowhere;

  void note_skipped(Where where, std::string_view fault) {
    if (where >= first_skipped) return;
    first_skipped = where;
    first_fault = fault;
  }

  void add(SplitRange more) {
    if (splits.empty() || splits.back().end != more.begin) splits.push_back(more);
    splits.back().end = more.end;
  }

  void add(const MapFacts& more) {
    for (const SplitRange each : more.splits) add(each);
    add_counters(counters, more.counters);
    add_counters(job_counters, more.job_counters);
    tallies.insert(tallies.end(), more.tallies.begin(), more.tallies.end());
    blank_lines += more.blank_lines;
    note_skipped(more.first_skipped, more.first_fault);
    first_stray = std::min(first_stray, more.first_stray);
  }

  auto packed() {
    return std::tie(splits, counters, job_counters, tallies, blank_lines, first_skipped,
                    first_fault, first_stray);
  }
};

}  // namespace mrmpi
