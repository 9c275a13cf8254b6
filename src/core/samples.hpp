#pragma once

// A sample of all ranks' records, from which parts are cut into slices. It is sorted by all ranks
// together, so that none holds more than a few times its own share of it.

#include <functional>

#include "core/slices.hpp"

namespace mrmpi {

/// Places at which the job allows a cut, each with how often it was drawn.
using Samples = std::vector<std::pair<Place, std::uint64_t>>;

/// A sample at every `step` of the marks' weight, in order.
Samples sample_marks(std::span<const Run> runs, std::uint64_t step, std::size_t rank,
                     const SliceRules& rules);
/// For SliceRules::weighs_keys: a sample for about every `step` bytes of keys, in order. A key is
/// drawn by its hash, so either from all the runs that have it or from none.
Samples sample_keys(std::span<const Run> runs, std::uint64_t step,
                    const std::function<void()>& poll);

/// Sorts the samples, and merges those that have the same place.
Samples join_samples(Samples samples, const SliceRules& rules);

/// The few of a rank's samples that choose_splitters() needs.
std::vector<Place> thin_samples(const Samples& samples, std::size_t rank);
/// Returns places that divide all samples about evenly among the ranks. `few` is what
/// thin_samples() gave on all ranks.
std::vector<Place> choose_splitters(std::vector<Place> few, std::size_t ranks);
/// The rank that sorts the samples of `place`.
std::size_t sorter_of(const Place& place, std::span<const Place> splitters);

}  // namespace mrmpi
