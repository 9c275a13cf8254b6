#include "base/hash.hpp"

#include <isa-l/crc.h>
#include <xxhash.h>

#include <array>
#include <bit>

namespace mrmpi {

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint32_t checksum(std::string_view bytes, std::uint32_t so_far) {
  return crc32_gzip_refl(so_far, reinterpret_cast<const unsigned char*>(bytes.data()),
                         bytes.size());
}

std::uint32_t join_checksums(std::uint32_t first, std::uint32_t second,
                             std::uint64_t second_bytes) {
  // A checksum is a polynomial over GF(2), with x^0 in its top bit. Each byte that follows
  // multiplies it by x^8, modulo the CRC's polynomial.
  static constexpr auto times = [](std::uint32_t a, std::uint32_t b) {
    std::uint32_t product = 0;
    for (; a != 0; a <<= 1U, b = b >> 1U ^ (0xedb88320 & -(b & 1U))) product ^= b & -(a >> 31U);
    return product;
  };
  static constexpr auto kPowers = [] {  // for 1, 2, 4... bytes
    std::array<std::uint32_t, 64> powers = {1U << 23U};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = times(powers[i - 1], powers[i - 1]);
    return powers;
  }();
  for (; second_bytes != 0; second_bytes &= second_bytes - 1) {
    first = times(first, kPowers[static_cast<std::size_t>(std::countr_zero(second_bytes))]);
  }
  return first ^ second;
}

}  // namespace mrmpi
