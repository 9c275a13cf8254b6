#pragma once

#include <hwy/base.h>

#include <array>
#include <bit>
#include <cstdint>

#include "mrmpi/detail/padded.hpp"

namespace mrmpi {

using SortItem = hwy::uint128_t;

/// Packs some bytes of a text into a 128-bit number that sorts as the text does. From the top:
///
///     group | bytes, about 13 | count | number
///
/// The count is how many of the bytes are the text's, or one more than all if the text goes on.
class ItemLayout {
 public:
  /// Each item's group must be below `groups`, and its number below `numbers`.
  ItemLayout(std::uint64_t groups, std::uint64_t numbers)
      : group_bits_(bits_for(groups)),
        number_bits_(bits_for(numbers)),
        bytes_(std::min((128 - group_bits_ - kCountBits - number_bits_) / 8, kMostBytes)) {}

  [[nodiscard]] ItemLayout with_groups(std::uint64_t groups) const {
    return {groups, std::uint64_t{1} << number_bits_};
  }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Makes the item that sorts by the bytes of `text` from `depth` on.
  [[nodiscard]] SortItem item(std::uint64_t group, PaddedView text, std::size_t depth,
                              std::uint32_t number) const {
    const std::uint64_t left = text.size() - depth;
    const auto mask = leading_ones<std::array<std::uint64_t, 2>>(std::min(left, bytes_));
    const std::uint64_t high =
        __builtin_bswap64(load<std::uint64_t>(text.data() + depth) & mask[0]);
    const std::uint64_t low =
        __builtin_bswap64(load<std::uint64_t>(text.data() + depth + 8) & mask[1]);
    const unsigned rest = 64 - group_bits_;
    return {.lo = high << rest | low >> group_bits_ | std::min(left, bytes_ + 1) << number_bits_ |
                  number,
            .hi = group << rest | high >> group_bits_};
  }
  [[nodiscard]] std::uint32_t group_of(const SortItem& item) const {
    return static_cast<std::uint32_t>(item.hi >> (64 - group_bits_));
  }
  [[nodiscard]] std::uint32_t number_of(const SortItem& item) const {
    return static_cast<std::uint32_t>(item.lo & ((std::uint64_t{1} << number_bits_) - 1));
  }
  void set_number(SortItem& item, std::uint32_t number) const {
    item.lo ^= number_of(item) ^ number;
  }
  /// 1 if the order of two items depends on later bytes, or else 0.
  [[nodiscard]] std::uint32_t are_tied(const SortItem& a, const SortItem& b) const {
    const std::uint64_t count = a.lo >> number_bits_ & ((1U << kCountBits) - 1);
    return ((a.hi ^ b.hi) | (a.lo ^ b.lo) >> number_bits_ | (count ^ (bytes_ + 1))) == 0 ? 1 : 0;
  }

 private:
  static constexpr unsigned kCountBits = 4;
  static constexpr unsigned kMostBytes = (1U << kCountBits) - 2;

  static unsigned bits_for(std::uint64_t count) {
    return static_cast<unsigned>(std::bit_width((count - 1) | 1U));
  }

  unsigned group_bits_;
  unsigned number_bits_;
  std::uint64_t bytes_;
};

}  // namespace mrmpi
