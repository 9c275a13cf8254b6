#pragma once

// How reduce work is evened out. Each rank first gets a slice of whole parts, its home. What a home
// has too much is then cut from its end, and goes to ranks that have too little. So most text
// starts a part, and can be written at once.

#include "core/samples.hpp"

namespace mrmpi {

/// Returns each rank's speed as a fraction of the median, if that is under a half. All other ranks
/// get 1, as do those that measured 0.
std::vector<double> relative_speeds(std::span<const std::uint64_t> measured);

/// Collective. The ranks' relative speeds, given this one's Mapper::speed(). Costly text can slow a
/// map too, so if any rank seems slow, all then run one short race, and only one that loses that
/// too counts as slow.
std::vector<double> measure_speeds(World& world, std::uint64_t map_speed);

/// The start of a slice that is cut from a home.
struct Excess {
  /// How many samples, of all ranks' in order, come before it.
  std::uint64_t position = 0;
  std::uint64_t home = 0;
  std::uint64_t owner = 0;
  Place place{};

  auto packed() { return std::tie(position, home, owner, place); }
};

/// Adds to each home's load its number of the sorted `samples`. Home i starts at bounds[i].
void weigh_homes(const Samples& samples, std::span<const Place> bounds,
                 std::span<std::uint64_t> loads);
/// Returns the cuts that give each rank a load in proportion to its speed. locate() fills in their
/// places.
std::vector<Excess> even_out(std::span<const std::uint64_t> loads, std::span<const double> speeds);
/// Returns the cuts that fall among this rank's `samples`, with their places filled in. `position`
/// is how many samples the earlier ranks have.
std::vector<Excess> locate(std::span<const Excess> cuts, const Samples& samples,
                           std::uint64_t position);
SlicePlan make_plan(std::span<const Place> bounds, std::span<const Excess> located);

}  // namespace mrmpi
