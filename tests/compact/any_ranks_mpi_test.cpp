#include <fmt/format.h>

#include <random>

#include "cluster/launch.hpp"
#include "engine/chain.hpp"
#include "support/catch.hpp"
#include "support/compact_index.hpp"
#include "support/jobs.hpp"
#include "support/model.hpp"
#include "support/world.hpp"

namespace mrmpi::test {
namespace {

/// Collective. Indexes `root`/in into `root`/`name`.
Report make_index(const std::string& root, const std::string& name, std::uint32_t reducers,
                  std::function<void(Budget&)> adjust_budget) {
  Config config;
  config.input.paths = {root + "/in"};
  config.output = root + "/" + name;
  config.reducers = reducers;
  config.memory_bytes = kLeastMemory;
  config.quiet = true;
  config.adjust_budget = std::move(adjust_budget);
  Chain jobs;
  jobs.push_back(std::make_unique<SmallScaleIndex>());
  *std::get<bool*>(jobs[0]->options().back().target) = true;  // --store
  return run_chain(world(), jobs, config);
}

TEST_CASE("an index has the same bytes however its work is shared, and all ranks share one word") {
  const unsigned seed = GENERATE(range(0U, 6U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  const bool is_one_word = seed == 0;
  std::optional<TempDir> dir;
  if (world().is_root()) dir.emplace();
  for (int file = 0; dir && file < 3; ++file) {
    std::string text;
    for (int line = 0; line < (is_one_word ? 3000 : 500); ++line) {
      text += fmt::format("{}.{}\t", file, line);
      for (int left = 60; is_one_word && left > 0; --left) text += "word ";
      if (!is_one_word) text += random_join(random, {"the ", "the ", "a", "b", " "}, 90);
      text += '\n';
    }
    dir->write(fmt::format("in/{}.{}", file, seed % 2 == 0 ? "tsv" : "txt"), text);
  }
  const std::string root = world().broadcast(dir ? dir->path() : "");
  random.seed(seed);
  const std::uint32_t reducers = 1 + seed % 3;
  make_index(root, "whole", reducers, [](Budget& budget) { budget.least_slicing_gain = kGiB; });
  const Report report = make_index(root, "shared", reducers, [&](Budget& budget) {
    budget.map.run_bytes = up_to(random, 100) * kKiB;
    budget.reading.block_bytes = 1 + up_to(random, 3000);
    budget.store_bytes = up_to(random, 4) * kMiB;
    budget.most_runs = is_one_word ? budget.most_runs : up_to(random, 60);
    budget.least_slicing_gain = 0;
  });
  if (!dir) return;
  CHECK((read_parts(*dir / "shared") == read_parts(*dir / "whole")));
  CHECK((dir->read("shared/_meta/documents.idx") == dir->read("whole/_meta/documents.idx")));
  for (const RankReport& rank : report.ranks) {
    if (is_one_word && world().size() > 2)
      CHECK(10 * rank.bytes_written < 7 * report.total().counters.at("bytes_written"));
  }
}

}  // namespace
}  // namespace mrmpi::test
