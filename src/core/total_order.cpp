#include "core/total_order.hpp"

#include <map>

#include "base/hash.hpp"
#include "base/ticker.hpp"
#include "cluster/world.hpp"
#include "runs/cursor.hpp"

namespace mrmpi {

namespace {

/// Only so much of a key is drawn, as XXH3 is twice as slow on longer ones.
constexpr std::size_t kMostBytes = 240;
constexpr std::size_t kLeastDrawn = 4096;
constexpr std::size_t kDrawnPerPart = 4;
/// The sample has 256 keys for each part until it reaches this size, and at least kDrawnPerPart
/// beyond.
constexpr std::size_t kAmpleDrawn = 8192;

/// Keys by their hashes.
using Drawn = std::map<std::uint64_t, std::string>;

Drawn draw_keys(std::span<const Run> runs, Partitions partitions, std::size_t count,
                const std::function<void()>& poll) {
  Drawn drawn;
  std::uint64_t greatest = UINT64_MAX;
  Ticker ticker(poll);
  for (const Run& run : runs) {
    Segment all = run.whole();
    all.is_kept = true;
    for (KeyCursor cursor(all, Place(), 64 * kKiB); cursor.next(); ticker.step()) {
      const std::string_view key = cursor.key().substr(0, kMostBytes);
      const std::uint64_t hash = hash_bytes(key);
      if (hash >= greatest || partitions.of(key) != 0) continue;
      drawn.try_emplace(hash, key);
      if (drawn.size() <= count) continue;
      greatest = drawn.rbegin()->first;
      drawn.erase(greatest);
    }
  }
  return drawn;
}

/// Collective. All ranks get the `count` keys of smallest hash, in the order of their bytes.
std::vector<std::string> join_drawn(const World& world, Drawn drawn, std::size_t count) {
  std::vector<std::vector<std::pair<std::uint64_t, std::string>>> outgoing(world.size());
  for (auto& [hash, key] : drawn) outgoing[hash % world.size()].emplace_back(hash, std::move(key));
  drawn.clear();
  auto mine = world.all_to_all_items(std::exchange(outgoing, {}));
  std::ranges::sort(mine);
  mine.erase(std::unique(mine.begin(), mine.end()), mine.end());

  const auto below = [&](std::uint64_t hash) {
    return static_cast<std::size_t>(std::ranges::lower_bound(mine, std::pair(hash, std::string())) -
                                    mine.begin());
  };
  // The greatest hash that at most `count` are below, found a byte at a time.
  std::uint64_t bound = 0;
  for (unsigned shift = 64; shift > 0;) {
    shift -= 8;
    std::array<std::uint64_t, 256> counts{};
    for (std::uint64_t i = 0; i < counts.size(); ++i) counts[i] = below(bound | i << shift);
    world.sum(counts);
    bound |=
        static_cast<std::uint64_t>(std::ranges::upper_bound(counts, count) - counts.begin() - 1)
        << shift;
  }
  std::vector<std::string> keys(below(bound));
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = std::move(mine[i].second);
  keys = world.all_gather_items(keys);
  std::ranges::sort(keys);
  return keys;
}

}  // namespace

std::vector<std::string> choose_cuts(World& world, std::span<const Run> runs,
                                     Partitions partitions) {
  const std::size_t parts = partitions.parts();
  const std::size_t count =
      std::max(std::clamp(256 * parts, kLeastDrawn, kAmpleDrawn), kDrawnPerPart * parts);
  Drawn drawn;
  world.together([&] { drawn = draw_keys(runs, partitions, count, [&] { world.poll(); }); });
  const std::vector<std::string> keys = join_drawn(world, std::move(drawn), count);
  const std::size_t filled = std::min(parts, keys.size());
  std::vector<std::string> cuts;
  for (std::size_t part = 1; part < filled; ++part)
    cuts.push_back(keys[part * keys.size() / filled]);
  return cuts;
}

}  // namespace mrmpi
