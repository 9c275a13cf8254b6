// Bit masks of 64 bytes of text, for one Highway target. Included by scan.cpp once for each.

HWY_BEFORE_NAMESPACE();
namespace mrmpi::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Bit i stands for the byte at `at + i`.
using Mask = std::uint64_t;
constexpr std::size_t kStride = 64;
static_assert(kStride <= kPadding);
using ByteTag = hn::CappedTag<std::uint8_t, kStride>;

HWY_INLINE hn::Vec<ByteTag> load_bytes(PaddedView text, std::size_t at) {
  return hn::LoadU(ByteTag(), reinterpret_cast<const std::uint8_t*>(text.data() + at));
}

HWY_INLINE Mask to_bits(hn::Mask<ByteTag> lanes) {
  static_assert(std::endian::native == std::endian::little);
  Mask bits = 0;
  hn::StoreMaskBits(ByteTag(), lanes, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

/// The bytes that are text and not padding.
HWY_INLINE Mask mask_of_text(PaddedView text, std::size_t at) {
  const std::size_t left = text.size() - at;
  return ((Mask{1} << (left % kStride)) - 1) | -static_cast<Mask>(left >= kStride);
}

HWY_INLINE Mask mask_of(PaddedView text, std::size_t at, const ByteSet& set) {
  const ByteTag tag;
  Mask mask = 0;
  for (std::size_t i = 0; i < kStride; i += hn::Lanes(tag)) {
#if HWY_TARGET == HWY_SCALAR
    mask |= static_cast<Mask>(set.contains(text.data()[at + i])) << i;
#else
    alignas(16) static constexpr std::array<std::uint8_t, 16> kColumns{1, 2, 4, 8, 16, 32, 64, 128};
    alignas(16) const std::array<std::uint8_t, 16> rows = set.rows();
    const auto bytes = load_bytes(text, at + i);
    const auto row =
        hn::TableLookupBytes(hn::LoadDup128(tag, rows.data()), hn::And(bytes, hn::Set(tag, 15)));
    const auto column =
        hn::TableLookupBytes(hn::LoadDup128(tag, kColumns.data()), hn::ShiftRight<4>(bytes));
    mask |= to_bits(hn::Ne(hn::And(row, column), hn::Zero(tag))) << i;
#endif
  }
  return mask;
}

HWY_INLINE Mask mask_equal(PaddedView text, std::size_t at, char byte) {
  const ByteTag tag;
  Mask mask = 0;
  for (std::size_t i = 0; i < kStride; i += hn::Lanes(tag)) {
    mask |= to_bits(hn::Eq(load_bytes(text, at + i), hn::Set(tag, static_cast<std::uint8_t>(byte))))
            << i;
  }
  return mask;
}

HWY_INLINE Mask mask_above(PaddedView text, std::size_t at, std::uint8_t limit) {
  const ByteTag tag;
  Mask mask = 0;
  for (std::size_t i = 0; i < kStride; i += hn::Lanes(tag)) {
    mask |= to_bits(hn::Gt(load_bytes(text, at + i), hn::Set(tag, limit))) << i;
  }
  return mask;
}

/// The bytes that come right after one of `mask`, given the mask of the 64 before.
HWY_INLINE Mask following(Mask mask, Mask previous) {
  return mask << 1 | previous >> (kStride - 1);
}

struct SetBits {
  std::array<std::array<std::uint8_t, 8>, 256> places{};
  std::array<std::uint8_t, 256> counts{};
};

/// For each byte value, the places of its ones and their number.
constexpr SetBits kSetBits = [] {
  SetBits table;
  for (std::size_t byte = 0; byte < 256; ++byte) {
    for (std::uint8_t bit = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) != 0) table.places[byte][table.counts[byte]++] = bit;
    }
  }
  return table;
}();

/// Writes the offsets of the mask's bytes, and up to 8 more numbers. Returns the offsets' end.
HWY_INLINE std::uint32_t* append_offsets(Mask mask, std::size_t at, std::uint32_t* to) {
  const hn::CappedTag<std::uint32_t, 8> tag;
  const hn::Rebind<std::uint8_t, decltype(tag)> narrow_tag;
  auto base = hn::Set(tag, static_cast<std::uint32_t>(at));
#pragma GCC unroll 8
  for (std::size_t shift = 0; shift < kStride; shift += 8) {
    const auto byte = static_cast<std::uint8_t>(mask >> shift);
    for (std::size_t i = 0; i < 8; i += hn::Lanes(tag)) {
      const auto places = hn::PromoteTo(tag, hn::LoadU(narrow_tag, &kSetBits.places[byte][i]));
      hn::StoreU(hn::Add(base, places), tag, to + i);
    }
    to += kSetBits.counts[byte];
    base = hn::Add(base, hn::Set(tag, 8));
  }
  return to;
}

/// The same, and quicker if the mask seldom has more than kFew bytes.
template <std::size_t kFew = 4>
HWY_INLINE std::uint32_t* append_few_offsets(Mask mask, std::size_t at, std::uint32_t* to) {
  constexpr Mask kLast = Mask{1} << (kStride - 1);  // Spares a branch on an empty mask.
  const std::size_t count = hwy::PopCount(mask);
  if (count > kFew) return append_offsets(mask, at, to);
  for (std::size_t i = 0; i < kFew; ++i, mask &= mask - 1) {
    to[i] = static_cast<std::uint32_t>(at + hwy::Num0BitsBelowLS1Bit_Nonzero64(mask | kLast));
  }
  return to + count;
}

}  // namespace
}  // namespace mrmpi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
