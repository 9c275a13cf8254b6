#include "compact/packing.hpp"

#include <bit>

#include "compact/vector_code.hpp"

namespace mrmpi::compact {

namespace {

/// Numbers that exceed a pack's width are slower to read. So a narrower width must save this many
/// bits for the pack, and this many more for each such number.
constexpr std::size_t kWidePenalty = 48;
constexpr std::size_t kEachWidePenalty = 2;

/// Writes kAtOnce numbers at a time, which may take 56 bits. It writes up to 8 bytes past the end,
/// which it returns.
template <std::size_t kAtOnce>
char* put_bits_by(std::span<const std::uint32_t> numbers, unsigned width, char* out) {
  const std::uint64_t mask = (std::uint64_t{1} << width) - 1;
  std::uint64_t word = 0;
  unsigned filled = 0;
  const auto put = [&](std::uint64_t bits, unsigned count) {
    word |= bits << filled;
    store(out, word);
    filled += count;
    out += filled / 8;
    word >>= filled / 8 * 8;
    filled %= 8;
  };
  for (; numbers.size() >= kAtOnce; numbers = numbers.subspan(kAtOnce)) {
    std::uint64_t bits = 0;
    for (std::size_t i = kAtOnce; i-- > 0;) bits = bits << width | (numbers[i] & mask);
    put(bits, kAtOnce * width);
  }
  for (const std::uint32_t number : numbers) put(number & mask, width);
  return out + (filled > 0 ? 1 : 0);
}

char* put_bits(std::span<const std::uint32_t> numbers, unsigned width, char* out) {
  if (width == 0) return out;
  if (width <= 7) return put_bits_by<8>(numbers, width, out);
  return width <= 14 ? put_bits_by<4>(numbers, width, out) : put_bits_by<1>(numbers, width, out);
}

unsigned best_width(std::span<const std::uint32_t> numbers, unsigned widest) {
  unsigned best = widest;
  std::size_t least_bits = numbers.size() * widest;
  for (unsigned width = widest; width-- > 0;) {
    const std::size_t wide = count_wider(numbers, width);
    const std::size_t wide_bits = kWidePenalty + wide * (8 + widest - width + kEachWidePenalty);
    if (wide_bits >= least_bits) break;
    if (const std::size_t bits = numbers.size() * width + wide_bits; bits < least_bits) {
      least_bits = bits;
      best = width;
    }
  }
  return best;
}

}  // namespace

void pack_numbers(std::span<const std::uint32_t> numbers, PaddedString& out) {
  std::uint32_t all = 0;
  for (const std::uint32_t number : numbers) all |= number;
  const auto widest = static_cast<unsigned>(std::bit_width(all));
  const unsigned width = best_width(numbers, widest);

  const std::size_t before = out.size();
  char* const start = out.resize(before + 1 + 4 * numbers.size());
  char* at = start + before;
  *at = static_cast<char>(width + (width < widest ? Pack::kHasWide : 0));
  at = put_bits(numbers, width, at + 1);
  if (width < widest) {
    Numbers high;
    const std::size_t wide = list_wider(numbers, width, high.data());
    for (std::size_t i = 0; i < wide; ++i) {
      at[2 + i] = static_cast<char>(high[i]);
      high[i] = numbers[high[i]] >> width;
    }
    at[0] = static_cast<char>(wide);
    at[1] = static_cast<char>(widest - width);
    at = put_bits({high.data(), wide}, widest - width, at + 2 + wide);
  }
  out.resize(static_cast<std::size_t>(at - start));
}

void Pack::unpack(Numbers& out, std::uint32_t addend) const {
  unpack_bits(bits_, size_, width_, addend, out.data());
  for (std::size_t i = 0; i < wide_count_; ++i) {
    const std::uint64_t high = bits_at(places_ + wide_count_, i, extra_);
    out[static_cast<std::uint8_t>(places_[i]) % kBlock] +=
        static_cast<std::uint32_t>(high << width_);
  }
}

void Pack::unpack_rising(Numbers& out, std::uint32_t first, std::uint32_t limit) const {
  // With gaps this small no sum can wrap, so only the last needs to be compared with `limit`.
  require(width_ + extra_ <= 24 && wide_count_ <= size_);
  unpack(out, 1);
  sum_up(out.data(), size_, first - 1);
  require(out[size_ - 1] < limit);
}

void unpack_bitmap(PaddedView bitmap, std::uint32_t first, std::size_t count, Numbers& out) {
  require(list_bits(bitmap, first, count, out.data()) == count);
}

}  // namespace mrmpi::compact
