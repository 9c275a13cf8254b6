#pragma once

// A pack holds 1 to kBlock numbers in as few bits as most of them need. The reader must know their
// count.

#include <array>
#include <cstdint>
#include <span>

#include "compact/bytes.hpp"

namespace mrmpi::compact {

inline constexpr std::size_t kBlock = 128;

/// Room for a block's numbers, and for vector code to write past them.
struct alignas(32) Numbers : std::array<std::uint32_t, kBlock + 8> {};

void pack_numbers(std::span<const std::uint32_t> numbers, PaddedString& out);

/// A pack, located but not decoded.
class Pack {
 public:
  Pack() = default;
  /// Locates a pack of `size` numbers at the front of `in`, and moves `in` past it.
  Pack(ByteReader& in, std::size_t size) : size_(size), width_(in.fixed<std::uint8_t>()) {
    const bool has_wide = width_ >= kHasWide;
    width_ %= kHasWide;
    bits_ = in.bytes((size * width_ + 7) / 8).data();
    if (has_wide) {
      wide_count_ = in.fixed<std::uint8_t>();
      extra_ = in.fixed<std::uint8_t>();
      places_ = in.bytes(wide_count_ + (wide_count_ * extra_ + 7) / 8).data();
    }
    require(width_ + extra_ <= 32);
  }

  /// Writes each number plus `addend`.
  void unpack(Numbers& out, std::uint32_t addend = 0) const;
  /// Takes the numbers for gaps: out[i] is `first` plus i plus the sum of the numbers up to i.
  /// Throws unless all are below `limit`, which is at most 2^24.
  void unpack_rising(Numbers& out, std::uint32_t first, std::uint32_t limit) const;

  /// Whether all numbers fit the pack's width. Only then can operator[] be used.
  [[nodiscard]] bool is_even() const { return wide_count_ == 0; }
  std::uint32_t operator[](std::size_t i) const { return bits_at(bits_, i, width_); }

  static constexpr unsigned kHasWide = 64;

  static std::uint32_t bits_at(const char* bits, std::size_t i, unsigned width) {
    const std::uint64_t word = load<std::uint64_t>(bits + i * width / 8) >> (i * width % 8);
    return static_cast<std::uint32_t>(word & ((std::uint64_t{1} << width) - 1));
  }

 private:
  std::size_t size_ = 0;
  unsigned width_ = 0;
  unsigned wide_count_ = 0;
  unsigned extra_ = 0;
  const char* bits_ = nullptr;
  const char* places_ = nullptr;
};

/// The first byte of a block whose documents are a bitmap, and not a pack. No pack starts with it.
inline constexpr std::uint8_t kBitmapMark = 128;
inline constexpr std::size_t kMostBitmapBits = 16 * kBlock;

/// Writes `first` plus the place of each bit that is set. Throws unless there are `count`.
void unpack_bitmap(PaddedView bitmap, std::uint32_t first, std::size_t count, Numbers& out);

}  // namespace mrmpi::compact
