#pragma once

// The inner loops of writing and reading postings. Each may write up to 7 numbers past its last,
// and read as far unless it is given a span.

#include <cstdint>
#include <span>

#include "mrmpi/detail/padded.hpp"

namespace mrmpi::compact {

/// How many of the numbers take more than `width` bits, which is under 32.
std::size_t count_wider(std::span<const std::uint32_t> numbers, unsigned width);
/// The same, and it writes their places.
std::size_t list_wider(std::span<const std::uint32_t> numbers, unsigned width, std::uint32_t* out);

/// Writes `addend` plus each of `count` numbers of `width` bits. `bits` is padded.
void unpack_bits(const char* bits, std::size_t count, unsigned width, std::uint32_t addend,
                 std::uint32_t* out);

/// Replaces each number by `before` plus the sum of the numbers up to it.
void sum_up(std::uint32_t* numbers, std::size_t count, std::uint32_t before);

/// Writes `first` plus the place of each bit that is set, and returns how many are. It stops soon
/// after `most`.
std::size_t list_bits(PaddedView bitmap, std::uint32_t first, std::size_t most, std::uint32_t* out);

/// Writes for each of `wanted` the value at its place among the kBlock `keys`, or 0 if they lack
/// it. The keys rise, or repeat their last, and none of `wanted` is greater.
void look_up(const std::uint32_t* keys, const std::uint32_t* values,
             std::span<const std::uint32_t> wanted, std::uint32_t* out);

/// A quick test of a posting's score. It passes if slope × count ≥ least + per_term × length.
struct Sieve {
  float slope = 0;
  float least = 0;
  float per_term = 0;
};

/// Writes each i from `begin` up to `end` whose posting passes the sieve, and returns how many.
/// `lengths` is by document. The 7 documents after the last must be valid too.
std::size_t sift(const std::uint32_t* documents, const std::uint32_t* counts, std::size_t begin,
                 std::size_t end, const float* lengths, Sieve sieve, std::uint32_t* out);

}  // namespace mrmpi::compact
