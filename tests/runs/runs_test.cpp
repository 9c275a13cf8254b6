#include <algorithm>
#include <tuple>

#include "buffer/map_buffer.hpp"
#include "core/cuts.hpp"
#include "runs/merging.hpp"
#include "support/catch.hpp"
#include "support/model.hpp"
#include "support/temp_dir.hpp"

using namespace mrmpi;
using namespace mrmpi::test;
using namespace std::string_literals;

namespace {

/// The key with its partition's prefix, the subkey, and the value as text.
using Pair = std::tuple<std::string, std::string, std::string>;

/// Random pairs, and the runs that a small map buffer makes of them.
struct Mapped {
  Mapped(unsigned seed, bool numbers, bool subkeys, bool combines)
      : random(seed),
        partitions(seed % 4 == 0 ? 300 : 1 + seed % 3),
        store(up_to(random, 3) * PageStore::kPageBytes, scratch.path()),
        runs(store, 1) {
    format.numbers = numbers;
    format.subkeys = subkeys;
    // It doesn't commute, so it shows any change of order.
    if (combines) format.combine_numbers = [](std::uint64_t, std::uint64_t last) { return last; };
    MapBuffer buffer(format, partitions, {4 * kMiB, up_to(random, 200) * kKiB, kMiB, kMiB}, runs);
    std::string subkey;
    for (std::size_t count = up_to(random, 4000); count > 0; --count) {
      if (subkeys && random() % 9 == 0) buffer.set_subkey(subkey = draw_text());
      const PaddedString key(draw_text());
      const std::uint64_t number = (std::uint64_t{random()} << 32U) >> (random() % 64);
      const std::string text = numbers ? std::to_string(number) : draw_text();
      buffer.add(key.view(), numbers ? number : buffer.stage_value(text));
      const std::string prefix = partitions.prefix(model_partition(key.view(), partitions.parts()));
      pairs.emplace_back(prefix + std::string(key.view()), subkey, text);
    }
    buffer.flush();
    std::stable_sort(pairs.begin(), pairs.end(), [](const Pair& a, const Pair& b) {
      return std::tie(get<0>(a), get<1>(a)) < std::tie(get<0>(b), get<1>(b));
    });
  }

  /// Full of shared prefixes and NULs, and now and then too long for a mark or a cursor's read.
  std::string draw_text() {
    const std::string start(random() % 300 == 0 ? up_to(random, 2) * 6000 + 300 : 0, 'a');
    return start +
           random_join(random, {"a", "\0"s, "\xff", "aaaaaaaaaaa", std::string(30, 'a')}, 4);
  }

  std::vector<Pair> read(std::vector<Segment> segments, const Place& start) {
    const Merging merging = {format, partitions, runs, up_to(random, 400) * kKiB, [](auto) {}};
    const std::unique_ptr<Groups> groups = merging.open(std::move(segments), start);
    std::vector<Pair> found;
    while (const auto partition = groups->next_partition()) {
      REQUIRE(groups->enter(*partition));
      while (groups->next_key()) {
        for (ValueList list; !list.empty() || !(list = ValueList(groups->next_in_key())).empty();) {
          found.emplace_back(partitions.prefix(*partition) + std::string(groups->key()),
                             groups->subkey(),
                             format.numbers ? std::to_string(list.take_number())
                                            : std::string(list.take_string()));
        }
      }
    }
    return found;
  }

  std::vector<Pair> read_all() {
    std::vector<Segment> segments;
    for (const Run& run : runs.all()) segments.push_back(run.whole());
    return read(segments, {});
  }

  std::mt19937 random;
  TempDir scratch;
  PairFormat format;
  Partitions partitions;
  PageStore store;
  RunList runs;
  std::vector<Pair> pairs;
};

std::vector<Pair> last_of_each(const std::vector<Pair>& pairs) {
  std::vector<Pair> kept;
  for (const Pair& pair : pairs) {
    const bool same =
        !kept.empty() && get<0>(kept.back()) == get<0>(pair) && get<1>(kept.back()) == get<1>(pair);
    (same ? kept.back() : kept.emplace_back()) = pair;
  }
  return kept;
}

}  // namespace

TEST_CASE("pairs come back by partition, key, subkey and input order") {
  const unsigned seed = GENERATE(range(0U, 40U));
  CAPTURE(seed);
  Mapped mapped(seed, seed % 2 == 0, seed % 5 > 0, /*combines=*/false);
  REQUIRE((mapped.read_all() == mapped.pairs));
}

TEST_CASE("a combiner sees values in input order, and leaves fewer") {
  const unsigned seed = GENERATE(range(100U, 116U));
  CAPTURE(seed);
  Mapped mapped(seed, /*numbers=*/true, seed % 2 == 0, /*combines=*/true);
  const std::vector<Pair> found = mapped.read_all();
  REQUIRE((last_of_each(found) == last_of_each(mapped.pairs)));
  CHECK(found.size() < mapped.pairs.size());
}

TEST_CASE("runs that are cut at any places can be read from each cut") {
  const unsigned seed = GENERATE(range(200U, 224U));
  CAPTURE(seed);
  Mapped mapped(seed, seed % 2 == 0, /*subkeys=*/true, /*combines=*/false);
  const Partitions partitions = mapped.partitions;
  std::vector<Place> places = {{partitions.prefix(0), {}},
                               {partitions.prefix(partitions.end()), {}}};
  for (int i = 0; i < 12; ++i) {
    const auto& [key, subkey, value] = mapped.pairs[mapped.random() % mapped.pairs.size()];
    places.push_back(
        {key + (i % 4 == 0 ? "b" : ""), i % 3 == 0 ? "" : subkey, mapped.random() % 3});
  }
  std::sort(places.begin(), places.end());

  constexpr std::size_t kSplit = 1;
  std::vector<std::vector<Segment>> segments(places.size() - 1);
  std::vector<bool> inside_key(places.size());
  for (Run& run : mapped.runs.all()) {
    run.splits = {kSplit, kSplit + 1};
    const std::vector<Cut> cuts = cut_run(run, places);
    for (std::size_t i = 0; i < segments.size(); ++i) {
      segments[i].push_back({run.blob, cuts[i].offset, cuts[i + 1].offset, run.largest_record});
      inside_key[i] = inside_key[i] || cuts[i].inside_key;
    }
  }
  auto next = mapped.pairs.begin();
  for (std::size_t i = 0; i < segments.size(); ++i) {
    CHECK(inside_key[i] == (next != mapped.pairs.begin() && get<0>(next[-1]) == places[i].key));
    const auto end = std::find_if(next, mapped.pairs.end(), [&](const Pair& pair) {
      return Place{get<0>(pair), get<1>(pair), kSplit} >= places[i + 1];
    });
    REQUIRE((mapped.read(segments[i], places[i]) == std::vector(next, end)));
    next = end;
  }
}

TEST_CASE("taking a segment frees its pages, but not those that it shares") {
  const TempDir scratch;
  PageStore store(3 * kMiB / 2, scratch.path());
  std::mt19937 random(1);
  const std::string text = random_text(random, kMiB);
  const auto blob = std::make_shared<Blob>(store);
  blob->write(text);
  Blob copy(store);
  std::string piece(1000, '\0');
  for (Segment middle = {blob, 1000, 900'000}; middle.begin < middle.end; copy.write(piece)) {
    middle.take(piece);
  }
  CHECK(store.spilled_bytes() <= PageStore::kPageBytes);
  for (const std::size_t kept : {0U, 900'000U}) {
    blob->read_at(kept, piece);
    CHECK(piece == text.substr(kept, 1000));
  }
}

TEST_CASE("a store that shrinks keeps its bytes, and reuses freed pages") {
  const TempDir scratch;
  PageStore store(kMiB, scratch.path());
  std::mt19937 random(1);
  const std::string text = random_text(random, 700 * kKiB);
  for (int round = 0; round < 3; ++round) Blob(store).write(text);
  Blob blob(store);
  blob.write(text);
  CHECK(store.spilled_bytes() == 0);
  store.give_up(724 * kKiB);
  CHECK(blob.spilled());
  std::string read;
  blob.for_each_page([&](std::string_view page) { read += page; });
  CHECK((read == text));
  CHECK(std::filesystem::is_empty(scratch.path()));
}

TEST_CASE("a page is freed once all its segments are read, however small they are") {
  const TempDir scratch;
  const std::string page(PageStore::kPageBytes, 'x');
  PageStore store(page.size(), scratch.path());
  const auto sent = std::make_shared<Blob>(store);
  sent->write(page);
  std::array<char, 1024> bytes{};
  for (std::uint64_t end = page.size(); end > 0; end -= bytes.size()) {
    Segment{sent, end - bytes.size(), end}.take(bytes);
  }
  Blob received(store);
  received.write(page);
  CHECK_FALSE(received.spilled());
}
