#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "base/region.hpp"
#include "buffer/key_sorter.hpp"
#include "buffer/key_table.hpp"
#include "mrmpi/detail/units.hpp"
#include "support/model.hpp"
#include "support/targets.hpp"

using namespace mrmpi;
using namespace mrmpi::test;
using namespace std::string_literals;

namespace {

/// A table with room for `capacity` keys, and its arena.
struct Keys {
  explicit Keys(std::size_t capacity)
      : memory(capacity * KeyTable::kBytesPerKey + 8 * kMiB), table(memory.data(), capacity) {
    arena.base = memory.data() + capacity * KeyTable::kBytesPerKey;
  }

  /// Short keys are followed by random bytes, and long ones have few different hashes.
  std::vector<std::uint32_t> intern(std::span<const std::string> texts, std::mt19937& random) {
    alignas(64) std::array<KeyCell, PairBatch::kMostPairs> cells{};
    std::vector<PaddedString> padded(texts.begin(), texts.end());
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const std::string& text = texts[i];
      std::ranges::generate(cells[i].bytes, [&] { return static_cast<char>(random()); });
      text.copy(cells[i].bytes.data(), KeyCell::kMostBytes);
      cells[i].tail = static_cast<std::uint8_t>(text.size());
      if (text.size() > KeyCell::kMostBytes)
        cells[i] = long_cell(std::hash<std::string>()(text) % 500, text.size(), false);
    }
    const auto numbers = table.intern(
        {cells.data(), texts.size()}, [&](std::size_t i) { return padded[i].view(); }, arena);
    return {numbers.begin(), numbers.end()};
  }

  Region memory;
  KeyTable table;
  Arena arena;
};

/// Of all sizes around those of a cell and of a sort item, and often equal but for final NULs.
std::string draw_key(std::mt19937& random) {
  return random_join(random, {"a", "b", "\0"s, "\xff", "aaaaaa", std::string(13, 'a')}, 7);
}

}  // namespace

TEST_CASE("equal keys get one number and others another, also after the table is cleared") {
  constexpr std::size_t kCapacity = 1024;
  const unsigned seed = GENERATE(range(0U, 6U));
  CAPTURE(seed);
  on_every_target([&] {
    std::mt19937 random(seed);
    Keys keys(kCapacity);
    for (const std::size_t wanted : {kCapacity, std::size_t{20}, kCapacity, std::size_t{20}}) {
      std::map<std::string, std::uint32_t> known;
      for (;;) {
        std::vector<std::string> batch(
            up_to(random, std::min<std::size_t>(wanted, PairBatch::kMostPairs)));
        if (known.size() >= wanted || !keys.table.has_room(batch.size())) break;
        std::ranges::generate(batch, [&] { return draw_key(random); });
        const std::vector<std::uint32_t> numbers = keys.intern(batch, random);
        for (std::size_t i = 0; i < batch.size(); ++i) {
          const auto [entry, is_new] = known.emplace(batch[i], numbers[i]);
          REQUIRE(entry->second == numbers[i]);
          REQUIRE(text_of(keys.table.cells()[numbers[i]]) == batch[i]);
          REQUIRE((keys.table.totals()[numbers[i]]++ == 0) == is_new);
        }
        REQUIRE(keys.table.end() == known.size() + 1);
      }
      std::memset(keys.table.lend_slots(), 1, known.size() * KeyTable::kLentBytesPerKey);
      keys.table.clear();
    }
  });
}

TEST_CASE("keys that count up don't crowd together in the table") {
  constexpr std::uint32_t kKeys = 1U << 16U;
  // With the last of these starts, one factor of the hash is zero.
  const std::string start =
      GENERATE(""s, "\0\0\0\0"s, "a document numbered "s, "\x73\xf2\x98\xbe"s);
  const bool is_big_endian = GENERATE(false, true);
  std::vector<std::uint32_t> slots(KeyTable::kSlotsPerKey * kKeys);
  alignas(32) std::array<KeyCell, 1> cell{};
  std::uint64_t total = 0;
  const KeyArrays table = {cell.data(), slots.data(), slots.size(), &total};
  std::vector<bool> is_taken(2 * slots.size());
  std::size_t steps = 0;
  for (std::uint32_t i = 0; i < kKeys && steps < kKeys; ++i) {
    store(std::ranges::copy(start, cell[0].bytes.data()).out,
          is_big_endian ? __builtin_bswap32(i) : i);
    cell[0].tail = static_cast<std::uint8_t>(start.size() + sizeof i);
    Guesses guesses;  // NOLINT(*-member-init)
    guess_numbers(cell, table, guesses);
    std::size_t slot = guesses.homes[0];
    for (; is_taken[slot]; ++slot) ++steps;
    is_taken[slot] = true;
  }
  CHECK(steps < kKeys / 3);  // A random hash takes a sixth.
}

TEST_CASE("cells are sorted by group, bytes and number, however large and deep their ties are") {
  const unsigned seed = GENERATE(range(0U, 12U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  const std::uint32_t groups = std::array{1U, 3U, 1'000'001U}[seed % 3];
  std::vector<std::string> starts(1 + seed % 4 * 3);
  std::ranges::generate(starts, [&] { return std::string(up_to(random, 90), 'p'); });

  // Subkeys are cells too, and unlike keys they can be equal.
  Keys keys(16);
  std::vector<std::tuple<std::uint32_t, std::string, std::uint32_t>> expected(
      1 + up_to(random, 12'000));
  for (auto& [group, text, number] : expected) {
    group = static_cast<std::uint32_t>(up_to(random, 1)) * (groups - 1);
    text = starts[random() % starts.size()] + draw_key(random);
    keys.arena.add_subkey(PaddedString(text).view(), 0);
    number = keys.arena.last_subkey;
  }
  const ItemLayout layout(groups, seed % 2 == 0 ? keys.arena.last_subkey + 1 : kGiB);
  KeySorter sorter(keys.arena.base, SubkeyEntry::kAlignment, layout, keys.arena.spare());
  for (const auto& [group, text, number] : expected) sorter.add(group, number);

  decltype(expected) found;
  found.reserve(expected.size());
  for (const SortItem& item : sorter.sort()) {
    const std::uint32_t number = layout.number_of(item);
    found.emplace_back(layout.group_of(item), text_of(keys.arena.subkey(number).cell), number);
  }
  std::sort(expected.begin(), expected.end());
  REQUIRE((found == expected));
}
