#include "core/schedule.hpp"

#include <algorithm>

#include "base/divide.hpp"

namespace mrmpi {

std::vector<Bundle> without(std::span<const Bundle> bundles, std::span<const SplitRange> finished) {
  std::vector<Bundle> left;
  for (const Bundle& bundle : bundles) {
    const SplitRange all = bundle.splits;
    const auto keep = [&](SplitRange some) {
      if (some.begin >= some.end) return;
      const auto part_of = [&](std::uint64_t whole) {
        return scaled(whole, some.end - some.begin, all.end - all.begin);
      };
      left.push_back(
          {some, part_of(bundle.bytes), part_of(bundle.weight), bundle.is_stream, bundle.home});
    };
    std::uint64_t at = all.begin;
    for (auto done = std::ranges::upper_bound(finished, at, {}, &SplitRange::end);
         done != finished.end() && done->begin < all.end; ++done) {
      keep({at, done->begin});
      at = done->end;
    }
    keep({at, all.end});
  }
  return left;
}

std::vector<Bundle> deal(std::span<const Bundle> bundles, std::size_t rank, std::size_t ranks) {
  std::vector<std::uint64_t> weights;
  for (const Bundle& bundle : bundles) weights.push_back(bundle.home ? 0 : bundle.weight);
  const std::vector<std::size_t> starts = divide(weights, ranks);
  std::vector<Bundle> mine;
  for (std::size_t i = 0; i < bundles.size(); ++i) {
    if (bundles[i].home ? bundles[i].home == rank : i >= starts[rank] && i < starts[rank + 1]) {
      mine.push_back(bundles[i]);
    }
  }
  return mine;
}

std::uint64_t weight_of(std::span<const Bundle> bundles) {
  std::uint64_t weight = 0;
  for (const Bundle& bundle : bundles) weight += bundle.weight;
  return weight;
}

std::uint64_t bytes_in(std::span<const Bundle> bundles) {
  std::uint64_t bytes = 0;
  for (const Bundle& bundle : bundles) bytes += bundle.bytes;
  return bytes;
}

}  // namespace mrmpi
