#pragma once

#include <array>
#include <cstdint>
#include <mrmpi/text_input.hpp>
#include <vector>

namespace dedup {

inline constexpr std::size_t kHashes = 128;

/// Four bits of each of a document's least hashes.
using Sketch = std::array<std::uint64_t, kHashes / 16>;

/// How many of their hashes two sketches have alike.
unsigned count_alike(const Sketch& a, const Sketch& b);

/// Documents that share a band are compared by their sketches.
struct Signature {
  std::vector<std::uint64_t> bands;
  Sketch sketch{};
};

/// MinHash of shingles of five words, with as few bands as find nine in ten pairs at the threshold.
class MinHash {
 public:
  explicit MinHash(double threshold);

  /// The count_alike() of two documents that are as similar as the threshold.
  [[nodiscard]] unsigned least_alike() const { return least_alike_; }
  /// A text of under five words is one shingle. A text without words gets no bands, so it matches
  /// nothing.
  [[nodiscard]] Signature sign(const mrmpi::Words& words) const;

 private:
  double threshold_;
  unsigned least_alike_;
  std::size_t band_hashes_ = kHashes;
};

/// Returns a signature that only equal texts share. `text` must be the one that `input` is passing
/// to map().
Signature sign_exactly(mrmpi::TextInput& input, const mrmpi::Text& text);

}  // namespace dedup
