#include "buffer/key_sorter.hpp"

#include <numeric>

namespace mrmpi {

namespace {

/// Ties that last this many rounds probably share a long prefix, and are then sorted one by one.
constexpr int kRoundsTogether = 3;
/// How many items ahead of their use the cells are fetched.
constexpr std::size_t kAhead = 16;

/// The items of a stretch that still tie with a neighbour, in order.
template <std::size_t kMost>
struct TiedItems {  // NOLINT(*-member-init): the arrays are written before they are read
  std::size_t count = 0;
  /// Where each is in the stretch, its cell's number, and a number that is the same within a tie.
  std::array<std::uint32_t, kMost> places;
  std::array<std::uint32_t, kMost> numbers;
  std::array<std::uint32_t, kMost> ties;

  /// Keeps those that tie in `items`, which has a sorted item for each. It takes no branch.
  void narrow(std::span<const SortItem> items, const ItemLayout layout) {
    std::size_t kept = 0;
    std::uint32_t tie = 0;
    std::uint32_t with_previous = 0;
    const auto keep = [&](std::size_t i, std::uint32_t with_next) {
      places[kept] = places[i];
      numbers[kept] = layout.number_of(items[i]);
      ties[kept] = tie;
      kept += with_previous | with_next;
      tie += 1 - with_next;
      with_previous = with_next;
    };
    for (std::size_t i = 0; i + 1 < items.size(); ++i)
      keep(i, layout.are_tied(items[i], items[i + 1]));
    if (with_previous != 0) keep(items.size() - 1, 0);
    count = kept;
  }
};

}  // namespace

std::span<const SortItem> KeySorter::sort() {
  sort_items({items_, count_});
  unsettled_.push_back({{items_, count_}, layout_.bytes()});
  while (!unsettled_.empty()) {
    const Stretch stretch = unsettled_.back();
    unsettled_.pop_back();
    settle_start(stretch);
  }
  return {items_, count_};
}

void KeySorter::sort_items(std::span<SortItem> items) const {
  // A call of the vector sort takes most of a microsecond, however few it is given.
  constexpr std::size_t kFew = 32;
  if (items.size() > kFew) return sorter_(items.data(), items.size(), hwy::SortAscending());
  // Each item's place is the number of smaller ones, which takes no branch to count.
  std::array<__uint128_t, kFew> numbers;  // NOLINT(*-member-init)
  for (std::size_t i = 0; i < items.size(); ++i) numbers[i] = load<__uint128_t>(&items[i]);
  const std::span<const __uint128_t> all(numbers.data(), items.size());
  for (const __uint128_t number : all) {
    std::size_t smaller = 0;
    for (const __uint128_t other : all) smaller += other < number ? 1 : 0;
    store(&items[smaller], number);
  }
}

/// Sorts the ties among the stretch's first kMostAtOnce items, or only its first tie if that is
/// larger, and queues the rest of the stretch.
void KeySorter::settle_start(Stretch stretch) {
  const std::span<SortItem> items = stretch.items;
  const auto is_inside_tie = [&](std::size_t at) {
    return at < items.size() && layout_.are_tied(items[at - 1], items[at]) != 0;
  };
  std::size_t end = std::min(items.size(), kMostAtOnce);
  while (end > 0 && is_inside_tie(end)) --end;
  const bool is_large = end == 0 && !items.empty();
  while (is_large && is_inside_tie(++end)) {
  }
  if (end < items.size()) unsettled_.push_back({items.subspan(end), stretch.depth});
  stretch.items = items.first(end);
  is_large ? settle_tie(stretch) : settle_few(stretch);
}

/// Sorts all the ties at once by their next bytes, each tie as a group, and repeats that with those
/// that remain.
void KeySorter::settle_few(Stretch stretch) {
  const ItemLayout outer = layout_;
  const ItemLayout inner = outer.with_groups(kMostAtOnce);
  TiedItems<kMostAtOnce> tied;
  std::iota(tied.places.begin(), tied.places.begin() + std::ssize(stretch.items), 0);
  tied.narrow(stretch.items, outer);

  std::array<SortItem, kMostAtOnce> room;  // NOLINT(*-member-init): written before it is read
  for (int round = 0; round < kRoundsTogether && tied.count > 0; ++round) {
    const std::span<SortItem> items(room.data(), tied.count);
    const auto number = [&](std::size_t i) { return tied.numbers[std::min(i, items.size() - 1)]; };
    for (std::size_t i = 0; i < items.size(); ++i) {
      prefetch(&cell(number(i + 2 * kAhead)));
      prefetch(text(number(i + kAhead)).data() + stretch.depth + sizeof(SortItem) - 1);
      items[i] = inner.item(tied.ties[i], text(tied.numbers[i]), stretch.depth, tied.numbers[i]);
    }
    sort_items(items);
    for (std::size_t i = 0; i < items.size(); ++i) {
      outer.set_number(stretch.items[tied.places[i]], inner.number_of(items[i]));
    }
    stretch.depth += inner.bytes();
    tied.narrow(items, inner);
  }

  for (std::size_t begin = 0, end = 0; begin < tied.count; begin = end) {
    while (end < tied.count && tied.ties[end] == tied.ties[begin]) ++end;
    settle_tie({stretch.items.subspan(tied.places[begin], end - begin), stretch.depth});
  }
}

/// Sorts one tie by the first bytes that its texts don't all share.
void KeySorter::settle_tie(Stretch tie) {
  const std::span<SortItem> items = tie.items;
  const ItemLayout layout = layout_;
  const auto number = [&](std::size_t i) {
    return layout.number_of(items[std::min(i, items.size() - 1)]);
  };
  PaddedView shared = text(number(0));
  for (std::size_t i = 1; i < items.size() && shared.size() > tie.depth; ++i) {
    prefetch(&cell(number(i + kAhead)));
    shared = shared.substr(0, common_prefix(shared, text(number(i)), tie.depth));
  }
  for (std::size_t i = 0; i < items.size(); ++i) {
    prefetch(&cell(number(i + kAhead)));
    items[i] = layout.item(layout.group_of(items[i]), text(number(i)), shared.size(), number(i));
  }
  sort_items(items);
  unsettled_.push_back({items, shared.size() + layout.bytes()});
}

}  // namespace mrmpi
