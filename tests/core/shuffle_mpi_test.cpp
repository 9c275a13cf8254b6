#include <fmt/format.h>

#include "buffer/map_buffer.hpp"
#include "core/shuffle.hpp"
#include "runs/merging.hpp"
#include "support/catch.hpp"
#include "support/model.hpp"
#include "support/temp_dir.hpp"
#include "support/world.hpp"

using namespace mrmpi;
using namespace mrmpi::test;

TEST_CASE("the shuffle gives each pair to its slice's owner, in input order, and evens the load") {
  const unsigned seed = GENERATE(range(0U, 6U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  const Partitions partitions(std::array{1U, 3U, 40U}[seed % 3]);
  const Slicing slicing = seed % 2 == 0 ? Slicing::between_values : Slicing::whole_parts;
  const TempDir scratch;
  PairFormat format;
  format.numbers = true;
  PageStore store(up_to(random, 8) * PageStore::kPageBytes, scratch.path());
  RunList runs(store, world().size());

  // A key with its partition's prefix, and a number that rises in input order.
  std::vector<std::pair<std::string, std::uint64_t>> expected;
  MapBuffer buffer(format, partitions, {4 * kMiB, kMiB, kKiB, kKiB}, runs);
  for (std::uint64_t split = 0; split < 40; ++split) {
    const bool is_mine = random() % world().size() == world().rank();
    for (int pair = 0; pair < 1000; ++pair) {
      const PaddedString key(fmt::format("{}", random() % (1 + random() % 300)));
      if (is_mine) buffer.add(key.view(), expected.size());
      expected.emplace_back(
          partitions.prefix(model_partition(key.view(), partitions.parts())).append(key.view()),
          expected.size());
    }
    buffer.flush();
    if (is_mine) runs.all().back().splits = {split, split + 1};
  }
  std::ranges::sort(expected);

  const SlicePlan plan =
      plan_slices(world(), runs.all(), {partitions, slicing, 0}, std::vector(world().size(), 1.0));
  std::vector<std::pair<std::uint64_t, decltype(expected)>> slices;
  std::size_t received = 0;
  for (Slice& slice :
       shuffle(world(), runs.take(), plan, store, 1000 + up_to(random, 9000), [](auto) {})) {
    CHECK(plan.owners[slice.index] == world().rank());
    auto& pairs = slices.emplace_back(slice.index, decltype(expected){}).second;
    const auto groups = Merging{format, partitions, runs, 4 * kMiB, [](auto) {}}.open(
        std::move(slice.segments), slice.begin);
    while (const auto partition = groups->next_partition()) {
      groups->enter(*partition);
      CHECK(
          (slicing != Slicing::whole_parts || plan.slices_of(partitions, *partition).second == 1));
      while (groups->next_key()) {
        for (ValueList list; !list.empty() || !(list = ValueList(groups->next_in_key())).empty();) {
          pairs.emplace_back(partitions.prefix(*partition).append(groups->key()),
                             list.take_number());
        }
      }
    }
    received += pairs.size();
  }
  if (slicing != Slicing::whole_parts) CHECK(received * world().size() < expected.size() * 3 / 2);

  slices = world().all_gather_items(slices);
  std::ranges::sort(slices);
  decltype(expected) found;
  for (const auto& [index, pairs] : slices) found.insert(found.end(), pairs.begin(), pairs.end());
  CHECK((found == expected));
}
