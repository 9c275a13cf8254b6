#include "core/balance.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>

#include "base/hash.hpp"
#include "cluster/world.hpp"

namespace mrmpi {

namespace {

/// Chance alone can make a rank seem this much slower than the rest.
constexpr double kUsualSpread = 0.5;
/// Filling ranks a little past their due leaves no rest for the last one.
constexpr double kOverfill = 1.04;

/// Long enough to span a scheduler's period.
constexpr std::chrono::milliseconds kRaceTime(100);

/// How much this rank gets done in that time.
std::uint64_t race() {
  const std::string text(4 * kKiB, 'x');
  const auto end = std::chrono::steady_clock::now() + kRaceTime;
  std::uint64_t laps = 1;
  for (; std::chrono::steady_clock::now() < end; ++laps) hash_bytes(text);
  return laps;
}

}  // namespace

std::vector<double> relative_speeds(std::span<const std::uint64_t> measured) {
  std::vector<std::uint64_t> known;
  std::ranges::copy_if(measured, std::back_inserter(known), [](auto speed) { return speed > 0; });
  std::ranges::sort(known);
  std::vector<double> speeds;
  for (const std::uint64_t speed : measured) {
    const double ratio =
        speed == 0 ? 1 : static_cast<double>(speed) / static_cast<double>(known[known.size() / 2]);
    speeds.push_back(ratio < kUsualSpread ? ratio : 1);
  }
  return speeds;
}

std::vector<double> measure_speeds(World& world, std::uint64_t map_speed) {
  std::vector<double> speeds = relative_speeds(world.all_gather(map_speed));
  if (std::ranges::min(speeds) == 1) return speeds;
  std::ranges::transform(
      speeds, relative_speeds(world.all_gather(race())), speeds.begin(),
      [](double mapped, double raced) { return raced == 1 ? 1 : std::min(mapped, raced); });
  return speeds;
}

void weigh_homes(const Samples& samples, std::span<const Place> bounds,
                 std::span<std::uint64_t> loads) {
  for (const auto& [place, count] : samples) loads[sorter_of(place, bounds) - 1] += count;
}

std::vector<Excess> even_out(std::span<const std::uint64_t> loads, std::span<const double> speeds) {
  const double mean = static_cast<double>(std::reduce(loads.begin(), loads.end())) /
                      std::reduce(speeds.begin(), speeds.end());
  const auto due = [&](std::size_t rank, double times) {
    return static_cast<std::uint64_t>(times * mean * speeds[rank]) + 1;
  };
  std::vector<Excess> cuts;
  std::size_t taker = 0;
  std::uint64_t taken = 0;
  std::uint64_t end = 0;
  for (std::size_t home = 0; home < loads.size(); ++home) {
    std::uint64_t position = end + due(home, kOverfill);
    for (end += loads[home]; position < end;) {
      for (; taker < loads.size() && loads[taker] + taken >= due(taker, 1); ++taker) taken = 0;
      if (taker == loads.size()) return cuts;
      cuts.push_back({position, home, taker});
      const std::uint64_t count =
          std::min(end - position, due(taker, kOverfill) - loads[taker] - taken);
      position += count;
      taken += count;
    }
  }
  return cuts;
}

std::vector<Excess> locate(std::span<const Excess> cuts, const Samples& samples,
                           std::uint64_t position) {
  std::vector<Excess> located;
  auto cut = std::ranges::lower_bound(cuts, position, {}, &Excess::position);
  for (const auto& [place, count] : samples) {
    for (position += count; cut != cuts.end() && cut->position < position; ++cut) {
      located.emplace_back(*cut).place = place;
    }
  }
  return located;
}

SlicePlan make_plan(std::span<const Place> bounds, std::span<const Excess> located) {
  SlicePlan plan;
  auto cut = located.begin();
  for (std::size_t home = 0; home + 1 < bounds.size(); ++home) {
    plan.bounds.push_back(bounds[home]);
    plan.owners.push_back(home);
    for (; cut != located.end() && cut->home == home; ++cut) {
      // Several cuts may fall in one key that can't be shared. The last of their owners gets it.
      if (cut->place != plan.bounds.back()) {
        plan.bounds.push_back(cut->place);
        plan.owners.emplace_back();
      }
      plan.owners.back() = cut->owner;
    }
  }
  plan.bounds.push_back(bounds.back());
  return plan;
}

}  // namespace mrmpi
