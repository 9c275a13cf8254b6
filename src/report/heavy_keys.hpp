#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace mrmpi {

struct HeavyKey {
  /// Any bytes.
  std::string key;
  /// The values that reduce got for it.
  std::uint64_t values = 0;

  auto packed() { return std::tie(key, values); }
};

/// The keys with the most values, heaviest first.
class HeavyKeys {
 public:
  /// Adds `values` to the key's count. Returns how many values a key must now exceed to get in.
  std::uint64_t add(std::string_view key, std::uint64_t values) {
    key = key.substr(0, kMostKeyBytes);
    const auto known = std::ranges::find(keys_, key, &HeavyKey::key);
    if (known != keys_.end()) {
      known->values += values;
    } else {
      keys_.push_back({std::string(key), values});
    }
    std::ranges::stable_sort(keys_, std::greater(), &HeavyKey::values);
    if (keys_.size() < kMostKeys) return 0;
    keys_.resize(kMostKeys);
    return keys_.back().values;
  }

  [[nodiscard]] const std::vector<HeavyKey>& keys() const { return keys_; }

 private:
  static constexpr std::size_t kMostKeys = 20;
  static constexpr std::size_t kMostKeyBytes = 256;

  std::vector<HeavyKey> keys_;
};

}  // namespace mrmpi
