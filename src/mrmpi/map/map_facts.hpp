#pragma once

#include <boost/serialization/map.hpp>
#include <boost/serialization/vector.hpp>
#include <cstdint>
#include <vector>

#include "mrmpi/base/counters.hpp"
#include "mrmpi/input/position.hpp"

namespace mrmpi {

/// What a job counted in the split that starts at a position.
struct Tally {
  Position split;
  std::uint64_t count = 0;

  auto operator<=>(const Tally&) const = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& split& count;
  }
};

/// What mapping a stretch of the input yields beside its runs.
struct MapFacts {
  /// The job's own.
  Counters counters;
  /// Only of splits that aren't the last of their file.
  std::vector<Tally> tallies;
  std::uint64_t records = 0;
  std::uint64_t blank_lines = 0;
  std::uint64_t skipped_lines = 0;
  Position first_skipped = kNowhere;
  /// The first split that gave a key with a NUL or bytes that aren't UTF-8.
  Position first_stray = kNowhere;

  void add(const MapFacts& more) {
    add_counters(counters, more.counters);
    tallies.insert(tallies.end(), more.tallies.begin(), more.tallies.end());
    records += more.records;
    blank_lines += more.blank_lines;
    skipped_lines += more.skipped_lines;
    first_skipped = std::min(first_skipped, more.first_skipped);
    first_stray = std::min(first_stray, more.first_stray);
  }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& counters& tallies& records& blank_lines& skipped_lines& first_skipped& first_stray;
  }
};

}  // namespace mrmpi
