#pragma once

#include <cstdint>
#include <string_view>

namespace mrmpi {

/// Shows phase, percent, MB/s and time left on stderr. Rank 0 alone has one.
class Progress {
 public:
  Progress();
  void begin(std::string_view phase, std::uint64_t total_bytes);
  /// May be called very often. The total can be an estimate, so `done_bytes` may pass it.
  void update(std::uint64_t done_bytes);
  /// Leaves the cursor on a clean line, for a message or the summary.
  void clear();
};

}  // namespace mrmpi
