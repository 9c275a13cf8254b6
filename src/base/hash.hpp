#pragma once

#include <cstdint>
#include <string_view>

namespace mrmpi {

/// XXH3-64. Pass one call's result as the next one's seed to chain.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// CRC-32, as gzip has it. To sum a text in pieces, pass each call's result as the next one's
/// `so_far`.
std::uint32_t checksum(std::string_view bytes, std::uint32_t so_far = 0);
/// The checksum of two texts joined, from their own.
std::uint32_t join_checksums(std::uint32_t first, std::uint32_t second, std::uint64_t second_bytes);

}  // namespace mrmpi
