#pragma once

#include <cstdint>
#include <string_view>

namespace mrmpi {

/// XXH3-64. Pass one call's result as the next one's seed to chain.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// CRC-64. It is the same however the bytes are divided among calls.
std::uint64_t checksum(std::string_view bytes, std::uint64_t so_far = 0);

}  // namespace mrmpi
