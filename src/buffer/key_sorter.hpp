#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "buffer/cells.hpp"
#include "buffer/item_layout.hpp"

namespace mrmpi {

/// Sorts numbered cells by group, then text, then number.
///
/// All are sorted by their first bytes at once, with vector instructions. Most ties are of a few
/// items, so the ties of many neighbours are then sorted together by their next bytes.
class KeySorter {
 public:
  /// The cell numbered n is at `base + n * stride`. `room` is where the items go.
  KeySorter(const void* base, std::size_t stride, ItemLayout layout, void* room)
      : base_(static_cast<const char*>(base)),
        stride_(stride),
        layout_(layout),
        items_(static_cast<SortItem*>(room)) {}

  void add(std::uint32_t group, std::uint32_t number) {
    items_[count_++] = layout_.item(group, text(number), 0, number);
  }
  /// Call it once, after the last add(). Returns the items in order. Read them with
  /// ItemLayout::group_of and number_of.
  std::span<const SortItem> sort();

 private:
  static constexpr std::size_t kMostAtOnce = 2048;

  /// Sorted items, of which those that tie agree in their first `depth` bytes.
  struct Stretch {
    std::span<SortItem> items;
    std::size_t depth;
  };

  [[nodiscard]] const KeyCell& cell(std::uint32_t number) const {
    return *reinterpret_cast<const KeyCell*>(base_ + number * stride_);
  }
  [[nodiscard]] PaddedView text(std::uint32_t number) const { return text_of(cell(number)); }
  void sort_items(std::span<SortItem> items) const;
  void settle_start(Stretch stretch);
  void settle_few(Stretch stretch);
  void settle_tie(Stretch tie);

  const char* base_;
  std::size_t stride_;
  ItemLayout layout_;
  SortItem* items_;
  std::size_t count_ = 0;
  hwy::Sorter sorter_;
  std::vector<Stretch> unsettled_;
};

}  // namespace mrmpi
