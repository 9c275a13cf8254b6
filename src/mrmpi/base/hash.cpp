#include "mrmpi/base/hash.hpp"

#include <isa-l/crc64.h>
#include <xxhash.h>

namespace mrmpi {

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint64_t checksum(std::string_view bytes, std::uint64_t so_far) {
  return crc64_ecma_refl(so_far, reinterpret_cast<const unsigned char*>(bytes.data()),
                         bytes.size());
}

}  // namespace mrmpi
