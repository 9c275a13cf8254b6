#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <optional>
#include <string>
#include <vector>

#include "compact/documents.hpp"
#include "search/matcher.hpp"

namespace mrmpi::search {

struct Ranked {
  compact::DocumentNumber document = 0;
  Score score = 0;
  PaddedView name;
};

/// Keeps the best of the hits, which may come in any order. Ties go by name.
class Best {
 public:
  explicit Best(compact::Documents& documents) : documents_(documents) {}

  /// Forgets all hits. `top` is 1 or more.
  void start(std::uint64_t top);

  /// No hit that scores less can be among the best.
  [[nodiscard]] Score floor() const { return floor_; }
  void add(compact::DocumentNumber shelf, const Hits& hits);
  /// Returns the best hits, best first. Their names last until the next start().
  std::vector<Ranked> take();

 private:
  /// Its high half is a score's bits, which sort as scores do, and its low half a document.
  using Candidate = hwy::uint128_t;

  /// Raises the floor, and drops what lies below it.
  void prune();
  /// Returns the `top_` best candidates, with ties in the order of names. They must be sorted by
  /// score.
  std::vector<Ranked> rank_by_name();

  std::uint64_t top_ = 1;
  compact::Documents& documents_;
  Score floor_ = 0;
  /// If set, a hit at the floor must have a lesser name than this.
  std::optional<std::string> floor_name_;
  std::vector<Candidate> candidates_;
  /// How many of them have come since the last pruning.
  std::size_t new_ones_ = 0;
  hwy::Sorter sorter_;
  PaddedString names_;
};

}  // namespace mrmpi::search
