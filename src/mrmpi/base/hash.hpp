#pragma once

#include <cstdint>
#include <string_view>

namespace mrmpi {

/// XXH3-64. Stored checksums depend on it. Pass one call's result as the next one's seed to chain.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace mrmpi
