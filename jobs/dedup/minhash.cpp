#include "minhash.hpp"

#define XXH_INLINE_ALL
#ifndef NDEBUG
#define XXH_NO_INLINE_HINTS 1  // Its forced inlining fails at -Og.
#endif
#include <xxhash.h>

#include <cmath>

namespace dedup {

namespace {

constexpr std::size_t kShingleWords = 5;
constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;

using Hashes = std::array<std::uint32_t, kHashes>;

/// Mixes all of `bits` into 32.
constexpr std::uint32_t mix(std::uint64_t bits) {
  return static_cast<std::uint32_t>((bits ^ bits >> 29U) * kOdd >> 32U);
}

/// Hash j of a shingle is its number times factor j. The number is random already, so that is
/// enough.
constexpr Hashes kFactors = [] {
  Hashes factors{};
  for (std::uint64_t state = 1; std::uint32_t & factor : factors)
    factor = mix(state = state * kOdd + 1) | 1U;
  return factors;
}();

#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
void lower_hashes(const std::uint32_t* shingles, std::size_t count, Hashes& least) {
  Hashes lowered = least;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < kHashes; ++j)
      lowered[j] = std::min(lowered[j], shingles[i] * kFactors[j]);
  }
  least = lowered;
}

}  // namespace

unsigned count_alike(const Sketch& a, const Sketch& b) {
  unsigned alike = kHashes;
  for (std::size_t i = 0; i < a.size(); ++i) {
    std::uint64_t differences = a[i] ^ b[i];
    differences |= differences >> 2U;
    alike -= static_cast<unsigned>(
        std::popcount((differences | differences >> 1U) & 0x1111111111111111U));
  }
  return alike;
}

// Two different hashes still agree in a sketch's four bits one time in sixteen.
MinHash::MinHash(double threshold)
    : threshold_(threshold),
      least_alike_(
          static_cast<unsigned>(std::lround(kHashes * (threshold + (1 - threshold) / 16)))) {
  while (band_hashes_ > 1 && std::pow(1 - std::pow(threshold, band_hashes_),
                                      static_cast<unsigned>(kHashes / band_hashes_)) > 0.1) {
    --band_hashes_;
  }
}

Signature MinHash::sign(const mrmpi::Words& words) const {
  Hashes least;
  least.fill(UINT32_MAX);
  std::array<std::uint32_t, 256> shingles;  // NOLINT(*-member-init): written before it is read
  std::size_t waiting = 0;
  // Entry i is a hash of the last i + 1 words.
  std::array<std::uint64_t, kShingleWords> last{};
  std::uint64_t count = 0;
  for (const auto& word : words) {
    const std::uint64_t hash = XXH3_64bits(word.text.data(), word.text.size());
    for (std::size_t i = kShingleWords - 1; i > 0; --i) last[i] = std::rotl(last[i - 1], 11) ^ hash;
    last[0] = hash;
    if (++count < kShingleWords) continue;
    shingles[waiting++] = mix(last.back());
    if (waiting == shingles.size()) lower_hashes(shingles.data(), std::exchange(waiting, 0), least);
  }
  if (count == 0) return {};
  if (count < kShingleWords) shingles[waiting++] = mix(last.back());
  lower_hashes(shingles.data(), waiting, least);

  // No other set is more like a set of n shingles than n / (n + 1). If that is below the threshold,
  // only an equal set is alike, and one band finds it.
  const auto most =
      static_cast<double>(std::max<std::uint64_t>(count, kShingleWords) - kShingleWords + 1);
  Signature signature = {
      std::vector<std::uint64_t>(most / (most + 1) < threshold_ ? 1 : kHashes / band_hashes_)};
  for (std::size_t band = 0; band < signature.bands.size(); ++band) {
    signature.bands[band] =
        XXH3_64bits_withSeed(&least[band * band_hashes_], band_hashes_ * sizeof least[0], band);
  }
  for (std::size_t j = 0; j < kHashes; ++j) {
    signature.sketch[j / 16] |= std::uint64_t{mix(least[j]) >> 28U} << j % 16 * 4;
  }
  return signature;
}

Signature sign_exactly(mrmpi::TextInput& input, const mrmpi::Text& text) {
  XXH3_state_t state;
  XXH3_128bits_reset(&state);
  input.read_unsplit(text, [&](std::string_view piece) {
    XXH3_128bits_update(&state, piece.data(), piece.size());
    // Where a field ends counts, and where a file's block does must not.
    const std::uint64_t size = piece.size();
    if (!text.fields.empty()) XXH3_128bits_update(&state, &size, sizeof size);
  });
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return {{hash.low64}, {hash.high64}};
}

}  // namespace dedup
