#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

namespace mrmpi {

/// Runs an action about once a millisecond from a loop that calls step() on each turn. It learns
/// how many steps that takes, and so doesn't read the clock at each.
class Ticker {
 public:
  explicit Ticker(std::function<void()> action) : action_(std::move(action)) {}

  void step() {
    if (--countdown_ == 0) [[unlikely]] {
      fire();
    }
  }

  /// Does the action now. Returns how many steps may pass before the next.
  std::uint32_t fire();

 private:
  std::function<void()> action_;
  std::uint32_t countdown_ = 1;
  std::uint32_t steps_ = 1;
  std::chrono::steady_clock::time_point fired_;
};

}  // namespace mrmpi
