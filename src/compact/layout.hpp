#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace mrmpi::compact {

/// Documents are numbered from 0, in input order.
using DocumentNumber = std::uint64_t;

/// A document can have this many words.
inline constexpr std::uint64_t kMostWords = 4'000'000'000;
/// A reader maps each part, and Linux allows a process about 65,000 mappings.
inline constexpr std::uint32_t kMostParts = 50'000;

inline constexpr const char* kExtension = ".idx";
inline constexpr const char* kDocumentTable = "documents.idx";

/// What a reader of postings must know of their index.
struct Layout {
  static constexpr unsigned kMostShelfBits = 24;

  bool has_positions = true;
  /// A shelf is 2^shelf_bits consecutive documents. No block of postings spans two, so inner loops
  /// can count documents from the start of their shelf, in 32 bits.
  unsigned shelf_bits = kMostShelfBits;

  [[nodiscard]] std::uint32_t shelf_size() const { return 1U << shelf_bits; }
  [[nodiscard]] DocumentNumber shelf_start(DocumentNumber document) const {
    return document >> shelf_bits << shelf_bits;
  }
};

/// A number below 2^33 in a byte, rounded down to its first four binary digits.
constexpr std::uint8_t rough(std::uint64_t number) {
  const auto shift = static_cast<unsigned>(std::bit_width(number | 8U)) - 4;
  return static_cast<std::uint8_t>(8 * shift + (number >> shift));
}

/// The least number that has this rough() form.
constexpr std::uint64_t least_of(std::uint8_t code) {
  return code < 16 ? code : std::uint64_t{8 + code % 8U} << (code / 8U - 1);
}

/// Codes a document's length in 7 bits, for PostingsWriter. It rounds down. Any lower number may be
/// given instead, which only makes searches skip less.
constexpr std::uint8_t length_code(std::uint64_t terms) {
  return rough(std::min<std::uint64_t>(terms, 1U << 14U));
}

/// Bounds the BM25 scores of some postings, whatever k1 and b are.
struct Peak {
  static constexpr std::uint8_t kAnyCount = 255;
  /// `sparsity` is in eighths of a term.
  static constexpr std::uint64_t kParts = 8;

  /// No count is higher, unless this is kAnyCount.
  std::uint8_t count = 0;
  /// A lower bound of each document's length divided by its count, times kParts, in rough() form.
  std::uint8_t sparsity = 255;

  void add(Peak other) {
    count = std::max(count, other.count);
    sparsity = std::min(sparsity, other.sparsity);
  }
};

}  // namespace mrmpi::compact
