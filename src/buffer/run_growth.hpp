#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "buffer/cells.hpp"

namespace mrmpi {

/// Judges whether a job that keeps a total for each key would gain from larger runs. A large table
/// costs cache misses and fresh memory, but spares sorting the same key in run after run.
class RunGrowth {
 public:
  /// Counts a batch of pairs, of which `new_keys` had a key that their run lacked.
  void count(std::uint64_t pairs, std::uint64_t new_keys) {
    pairs_ += pairs;
    keys_ += new_keys;
  }
  /// Call it with the keys of each run that fills its table. It is true if sorting is most of the
  /// work, or if many of these keys were in the run before too.
  bool would_pay(std::span<const KeyCell> keys);

 private:
  std::uint64_t pairs_ = 0;
  std::uint64_t keys_ = 0;
  /// The sorted hashes of a few keys of the run before. A key is in every run's sample or in none.
  std::vector<std::uint64_t> sample_;
};

}  // namespace mrmpi
