#include <fmt/format.h>

#include "cluster/launch.hpp"
#include "engine/chain.hpp"
#include "input/packing.hpp"
#include "support/catch.hpp"
#include "support/index.hpp"
#include "support/jobs.hpp"
#include "support/model.hpp"
#include "support/world.hpp"

using namespace mrmpi;
using namespace mrmpi::test;

namespace {

/// Collective. Checks the parts against the model on rank 0, and returns its report.
Report check_job(std::string_view job, const Corpus& corpus, std::uint32_t reducers,
                 std::function<void(Budget&)> adjust_budget, std::uint64_t split_bytes = kAnySplits,
                 bool checkpoint = false) {
  std::optional<TempDir> dir;
  if (world().is_root()) {
    dir.emplace();
    for (const auto& [name, text] : corpus)
      dir->write("in/" + name, name.ends_with(".gz") ? compressed(text, "gz") : text);
  }
  const std::string root = world().broadcast(dir ? dir->path() : "");
  Config config;
  config.input.paths = {root + "/in"};
  config.output = root + "/out";
  config.reducers = reducers;
  config.memory_bytes = kLeastMemory;
  config.checkpoint = checkpoint;
  config.quiet = true;
  config.adjust_budget = std::move(adjust_budget);
  Chain jobs;
  jobs.push_back(std::make_unique<Index>(job, split_bytes));
  Report report = run_chain(world(), jobs, config);
  if (dir) CHECK((read_parts(config.output) == model_parts(job, corpus, reducers)));
  return report;
}

}  // namespace

TEST_CASE("cuts at every byte of a text change nothing") {
  const std::string job = GENERATE("invertedindex", "positionindex", "frequencyindex");
  const std::string text = "a\tB b\r\n%\tb.a\ra\ta";
  for (const std::uint64_t split_bytes : {1U, 2U, 3U, 5U}) {
    CAPTURE(job, split_bytes);
    check_job(
        job, {{"f", text}, {"g", text + text}}, 2,
        [](Budget& budget) { budget.least_slicing_gain = 0; }, split_bytes);
  }
}

TEST_CASE("random corpora under random budgets equal the model") {
  const unsigned seed = GENERATE(range(0U, 18U));
  const std::string job = std::array{"invertedindex", "positionindex", "frequencyindex"}[seed % 3];
  CAPTURE(seed, job);
  std::mt19937 random(seed);
  Corpus corpus;
  for (std::size_t files = 1 + up_to(random, 4); files > 0; --files) {
    std::string& text =
        corpus[random_join(random, {"a/", "b,/"}, 1) + "n" +
               random_join(random, {"x", "%", ")", " ", "\n", std::string(70, 'y')}, 3) +
               (random() % 2 == 0 ? ".gz" : "")];
    for (std::size_t lines = up_to(random, 600); lines > 0; --lines) {
      text +=
          fmt::format("{}{}\t{}{}", random() % 40, random_join(random, {"%", " x", "\x01"}, 2),
                      random_join(random, {"the ", "the ", "The", "a", "b", "-", " ", "\t"}, 30),
                      std::array{"\n", "\r\n", "\r"}[random() % 3]);
    }
  }
  const auto reducers = static_cast<std::uint32_t>(std::array{1, 1, 2, 5, 40}[random() % 5]);
  const auto adjust = [&](Budget& budget) {
    budget.map.run_bytes = up_to(random, 100) * kKiB;
    budget.reading.block_bytes = 1 + up_to(random, 3000);
    budget.store_bytes = up_to(random, 4) * kMiB;
    budget.round_bytes = 2000 + up_to(random, 50'000);
    budget.parcel_bytes = up_to(random, 9000);
    budget.merge_bytes = up_to(random, 200) * kKiB;
    budget.most_runs = up_to(random, 60);
    budget.least_slicing_gain = 0;
    budget.least_checkpoint_bytes = 1 + up_to(random, 9000);
  };
  check_job(job, corpus, reducers, adjust, 1 + up_to(random, 2000), /*checkpoint=*/seed % 2 == 0);
}

TEST_CASE("all ranks write about as much, even of one part with one word") {
  std::mt19937 random(1);
  std::string one_word;
  while (one_word.size() < 400'000) one_word += "word ";
  const std::string text = GENERATE(true, false) ? one_word : random_text(random, 400'000);
  const Report report = check_job("invertedindex", {{"book-1.txt", text}}, 1, [](Budget& budget) {
    budget.least_slicing_gain = 0;
    budget.map.run_bytes = 0;  // One word is cut only between runs.
    budget.most_runs = UINT64_MAX;
  });
  for (const RankReport& rank : report.ranks) {
    CHECK(rank.bytes_written * world().size() * 10 <=
          report.total().counters.at("bytes_written") * 13);
  }
}
