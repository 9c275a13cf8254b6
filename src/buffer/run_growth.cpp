#include "buffer/run_growth.hpp"

#include <algorithm>

#include "base/hash.hpp"

namespace mrmpi {

namespace {

constexpr std::uint64_t kFewPairsPerKey = 3;
constexpr std::uint64_t kKeysPerSample = 256;
constexpr double kLargeSharedPart = 1.0 / 3;

}  // namespace

bool RunGrowth::would_pay(std::span<const KeyCell> keys) {
  std::vector<std::uint64_t> sample;
  for (const KeyCell& key : keys) {
    // A long key's hash, or the start of a short one.
    const std::uint64_t hash = hash_bytes({reinterpret_cast<const char*>(&key), 16});
    if (hash % kKeysPerSample == 0) sample.push_back(hash);
  }
  std::ranges::sort(sample);
  sample.erase(std::unique(sample.begin(), sample.end()), sample.end());
  const auto shared = std::ranges::count_if(
      sample, [&](std::uint64_t hash) { return std::ranges::binary_search(sample_, hash); });
  sample_ = std::move(sample);
  return pairs_ < kFewPairsPerKey * keys_ ||
         static_cast<double>(shared) > kLargeSharedPart * static_cast<double>(sample_.size());
}

}  // namespace mrmpi
