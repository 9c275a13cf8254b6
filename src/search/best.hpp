#pragma once

#include <string>
#include <vector>

#include "compact/documents.hpp"
#include "search/matcher.hpp"

namespace mrmpi::search {

struct Ranked {
  compact::DocumentNumber document = 0;
  Score score = 0;
  std::string name;
};

/// Keeps the best of the hits, which may come in any order. Ties go by name.
class Best {
 public:
  /// `top` is 1 or more.
  Best(std::uint64_t top, compact::Documents& documents) : top_(top), documents_(documents) {}

  /// No hit that scores less can be among the best.
  [[nodiscard]] Score floor() const { return floor_; }
  void add(compact::DocumentNumber shelf, const Hits& hits);
  /// Best first.
  std::vector<Ranked> take();

 private:
  struct Candidate {
    Score score;
    compact::DocumentNumber document;
  };

  /// Raises the floor, and drops what lies below it.
  void prune();
  /// The first `count` of `some`, in their final order.
  std::vector<Ranked> first_of(std::span<Candidate> some, std::size_t count);

  std::uint64_t top_;
  compact::Documents& documents_;
  Score floor_ = 0;
  std::vector<Candidate> candidates_;
  /// How many of them have come since the last pruning.
  std::size_t new_ones_ = 0;
};

}  // namespace mrmpi::search
