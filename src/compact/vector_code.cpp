#include "compact/vector_code.hpp"

#include <array>
#include <bit>

#include "compact/packing.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compact/vector_code.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mrmpi::compact::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kStep = 8;
using Words = hn::CappedTag<std::uint32_t, kStep>;

/// Eight numbers take `width` bytes, so up to this width they lie in one 16-byte vector.
constexpr unsigned kWidestShuffled = 16;

/// For each of eight numbers: the four bytes from its first, and the bits before it in those.
struct Shuffle {
  std::array<std::uint32_t, kStep> bytes;
  std::array<std::uint32_t, kStep> shifts;
};
constexpr auto kShuffles = [] {
  std::array<Shuffle, kWidestShuffled + 1> shuffles{};
  for (unsigned width = 0; width <= kWidestShuffled; ++width) {
    for (unsigned i = 0; i < kStep; ++i) {
      shuffles[width].bytes[i] = (i * width / 8 * 0x01010101U + 0x03020100U) & 0x0f0f0f0fU;
      shuffles[width].shifts[i] = i * width % 8;
    }
  }
  return shuffles;
}();

/// For each byte, the places of its bits that are set.
constexpr auto kBitPlaces = [] {
  std::array<std::array<std::uint8_t, kStep>, 256> places{};
  for (unsigned byte = 0; byte < places.size(); ++byte) {
    for (unsigned bit = 0, found = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1U) != 0) places[byte][found++] = static_cast<std::uint8_t>(bit);
    }
  }
  return places;
}();

void unpack_each(const char* bits, std::size_t count, unsigned width, std::uint32_t addend,
                 std::uint32_t* out) {
#if HWY_TARGET != HWY_SCALAR
  if (width <= kWidestShuffled) {
    const Words words;
    const hn::Repartition<std::uint8_t, Words> bytes;
    const auto mask = hn::Set(words, (1U << width) - 1);
    const auto more = hn::Set(words, addend);
    for (std::size_t lane = 0; lane < kStep; lane += hn::Lanes(words)) {
      const auto order = hn::LoadU(words, &kShuffles[width].bytes[lane]);
      const auto shifts = hn::LoadU(words, &kShuffles[width].shifts[lane]);
      const char* from = bits;
      for (std::size_t i = lane; i < count; i += kStep, from += width) {
        const auto group = hn::LoadDup128(bytes, reinterpret_cast<const std::uint8_t*>(from));
        const auto spread = hn::TableLookupBytes(hn::BitCast(words, group), order);
        hn::StoreU(hn::Add(hn::And(hn::Shr(spread, shifts), mask), more), words, out + i);
      }
    }
    return;
  }
#endif
  for (std::size_t i = 0; i < count; ++i) out[i] = addend + Pack::bits_at(bits, i, width);
}

void sum_each(std::uint32_t* numbers, std::size_t count, std::uint32_t before) {
#if HWY_TARGET != HWY_SCALAR
  const hn::FixedTag<std::uint32_t, 4> four;
  auto total = hn::Set(four, before);
  for (std::size_t i = 0; i < count; i += 4) {
    auto sums = hn::LoadU(four, numbers + i);
    sums = hn::Add(sums, hn::ShiftLeftLanes<1>(four, sums));
    sums = hn::Add(sums, hn::ShiftLeftLanes<2>(four, sums));
    hn::StoreU(hn::Add(sums, total), four, numbers + i);
    total = hn::Add(total, hn::Broadcast<3>(sums));
  }
#else
  for (std::size_t i = 0; i < count; ++i) numbers[i] = before += numbers[i];
#endif
}

/// Writes eight numbers, of which the first are `first` plus the places of the bits of `byte`.
HWY_INLINE std::size_t list_byte(std::uint8_t byte, std::uint32_t first, std::uint32_t* out) {
  const Words words;
  const hn::Rebind<std::uint8_t, Words> bytes;
  for (std::size_t i = 0; i < kStep; i += hn::Lanes(words)) {
    const auto places = hn::PromoteTo(words, hn::LoadU(bytes, &kBitPlaces[byte][i]));
    hn::StoreU(hn::Add(places, hn::Set(words, first)), words, out + i);
  }
  return static_cast<std::size_t>(std::popcount(byte));
}

std::size_t count_each_wider(std::span<const std::uint32_t> numbers, unsigned width) {
  std::uint32_t count = 0;
  for (const std::uint32_t number : numbers) count += number >> width != 0 ? 1 : 0;
  return count;
}

std::size_t list_each_wider(std::span<const std::uint32_t> numbers, unsigned width,
                            std::uint32_t* out) {
  const Words words;
  std::size_t found = 0;
  std::uint32_t at = 0;
  for (; at + hn::Lanes(words) <= numbers.size();
       at += static_cast<std::uint32_t>(hn::Lanes(words))) {
    const auto high = hn::ShiftRightSame(hn::LoadU(words, &numbers[at]), static_cast<int>(width));
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(words, hn::Not(hn::Eq(high, hn::Zero(words))), bits.data());
    found += list_byte(bits[0], at, out + found);
  }
  for (; at < numbers.size(); ++at) {
    if (numbers[at] >> width != 0) out[found++] = at;
  }
  return found;
}

std::size_t list_each(PaddedView bitmap, std::uint32_t first, std::size_t most,
                      std::uint32_t* out) {
  std::size_t found = 0;
  for (std::size_t i = 0; i < bitmap.size() && found <= most; ++i, first += 8) {
    found += list_byte(static_cast<std::uint8_t>(bitmap[i]), first, out + found);
  }
  return found;
}

/// How many of `kCount` numbers are less than `limit`. None has its top bit set.
template <std::size_t kCount>
HWY_INLINE std::size_t count_less(const std::uint32_t* numbers, std::uint32_t limit) {
  const hn::RebindToSigned<Words> ints;
  std::size_t count = 0;
  for (std::size_t i = 0; i < kCount; i += hn::Lanes(ints)) {
    const auto some = hn::BitCast(ints, hn::LoadU(Words(), numbers + i));
    count += hn::CountTrue(ints, hn::Lt(some, hn::Set(ints, static_cast<std::int32_t>(limit))));
  }
  return count;
}

void look_up_each(const std::uint32_t* keys, const std::uint32_t* values,
                  std::span<const std::uint32_t> wanted, std::uint32_t* out) {
  constexpr std::size_t kGroup = kBlock / kStep;
  std::array<std::uint32_t, kStep> lasts;
  for (std::size_t i = 0; i < kStep; ++i) lasts[i] = keys[i * kGroup + kGroup - 1];
  for (const std::uint32_t key : wanted) {
    std::size_t i = kGroup * count_less<kStep>(lasts.data(), key);
    i += count_less<kGroup>(keys + i, key);
    *out++ = values[i] & -static_cast<std::uint32_t>(keys[i] == key);
  }
}

std::size_t sift_each(const std::uint32_t* documents, const std::uint32_t* counts,
                      std::size_t begin, std::size_t end, const float* lengths, Sieve sieve,
                      std::uint32_t* out) {
  const Words words;
  const hn::RebindToSigned<Words> ints;
  const hn::Rebind<float, Words> floats;
  const auto slope = hn::Set(floats, sieve.slope);
  const auto least = hn::Set(floats, sieve.least);
  const auto per_term = hn::Set(floats, sieve.per_term);
  // Plain loads overlap their cache misses better than a gather does.
  std::array<float, kBlock + kStep> gathered;
  for (std::size_t at = begin; at < end + kStep - 1; ++at)
    gathered[at - begin] = lengths[documents[at]];
  std::size_t found = 0;
  for (std::size_t at = begin; at < end; at += hn::Lanes(words)) {
    const auto length = hn::LoadU(floats, &gathered[at - begin]);
    // A count that looks negative is over 2^31, and passes.
    const auto count = hn::ConvertTo(floats, hn::BitCast(ints, hn::LoadU(words, counts + at)));
    const auto passes = hn::Or(hn::Ge(hn::Mul(slope, count), hn::MulAdd(per_term, length, least)),
                               hn::Lt(count, hn::Zero(floats)));
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(floats, passes, bits.data());
    if (end - at < kStep) bits[0] &= static_cast<std::uint8_t>((1U << (end - at)) - 1);
    found += list_byte(bits[0], static_cast<std::uint32_t>(at), out + found);
  }
  return found;
}

}  // namespace mrmpi::compact::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mrmpi::compact {

HWY_EXPORT(count_each_wider);
HWY_EXPORT(list_each_wider);
HWY_EXPORT(unpack_each);
HWY_EXPORT(sum_each);
HWY_EXPORT(list_each);
HWY_EXPORT(look_up_each);
HWY_EXPORT(sift_each);

std::size_t count_wider(std::span<const std::uint32_t> numbers, unsigned width) {
  return HWY_DYNAMIC_DISPATCH(count_each_wider)(numbers, width);
}

std::size_t list_wider(std::span<const std::uint32_t> numbers, unsigned width, std::uint32_t* out) {
  return HWY_DYNAMIC_DISPATCH(list_each_wider)(numbers, width, out);
}

void unpack_bits(const char* bits, std::size_t count, unsigned width, std::uint32_t addend,
                 std::uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(unpack_each)(bits, count, width, addend, out);
}

void sum_up(std::uint32_t* numbers, std::size_t count, std::uint32_t before) {
  HWY_DYNAMIC_DISPATCH(sum_each)(numbers, count, before);
}

std::size_t list_bits(PaddedView bitmap, std::uint32_t first, std::size_t most,
                      std::uint32_t* out) {
  return HWY_DYNAMIC_DISPATCH(list_each)(bitmap, first, most, out);
}

void look_up(const std::uint32_t* keys, const std::uint32_t* values,
             std::span<const std::uint32_t> wanted, std::uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(look_up_each)(keys, values, wanted, out);
}

std::size_t sift(const std::uint32_t* documents, const std::uint32_t* counts, std::size_t begin,
                 std::size_t end, const float* lengths, Sieve sieve, std::uint32_t* out) {
  return HWY_DYNAMIC_DISPATCH(sift_each)(documents, counts, begin, end, lengths, sieve, out);
}

}  // namespace mrmpi::compact
#endif
