#pragma once

#include <deque>

#include "core/source.hpp"
#include "sources/kept_parts.hpp"

namespace mrmpi {

/// The pairs that one step has kept, or a join of two steps' sorted pairs.
///
/// The splits are the chunks of the larger side, which stay where they are. A rank fetches what the
/// other side has of their ranges of keys, unless it has that already.
class PairSource final : public Source {
 public:
  struct Side {
    const Kept* pairs;
    bool has_numbers;
  };

  /// Collective.
  PairSource(World& world, std::vector<Side> sides);

  [[nodiscard]] const InputFiles& files() const override { return parts_; }
  [[nodiscard]] std::vector<Bundle> bundles(std::uint64_t wanted) const override;
  [[nodiscard]] std::unique_ptr<SplitReader> reader(ReadLimits limits,
                                                    std::function<void()> poll) const override;
  [[nodiscard]] std::uint64_t memory_bytes() const override { return parts_.memory_bytes(); }
  [[nodiscard]] std::uint64_t fetched_bytes() const { return fetched_bytes_; }

 private:
  class Reader;

  [[nodiscard]] const Kept& larger() const { return *sides_[larger_].pairs; }
  /// The key at which a split starts. The first has none, and nor has one past the last.
  [[nodiscard]] std::optional<std::string_view> start_of(std::size_t split) const;
  /// The chunks of the smaller side that may have keys of a split.
  [[nodiscard]] SplitRange partners(std::size_t split) const;

  std::vector<Side> sides_;
  std::size_t larger_;
  KeptParts parts_;
  /// By side.
  std::deque<ChunkAccess> access_;
  /// How many pairs of the larger side precede each split.
  std::vector<std::uint64_t> first_pairs_ = {0};
  std::uint64_t fetched_bytes_ = 0;
};

}  // namespace mrmpi
