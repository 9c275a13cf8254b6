#include <random>

#include "trial.hpp"

namespace mrmpi::test {
namespace {

Rows sorted_by_key(Rows rows) {
  std::ranges::stable_sort(rows, {}, &Rows::value_type::first);
  return rows;
}

/// Some keys are heavy, one is empty, and many share more bytes than a mark holds.
Rows random_rows(std::mt19937& random) {
  Rows rows(std::array{0U, 1U, 40U, 9000U}[random() % 4]);
  const std::size_t keys = 1 + random() % 3000;
  for (auto& [key, value] : rows) {
    const std::size_t number = random() % 4 == 0 ? random() % 3 : random() % keys;
    key = number == 1 ? "" : std::string(number % 5 == 0 ? 300 : 0, 'p') + std::to_string(number);
    value = std::to_string(random()) + std::string(random() % 50, 'v');
  }
  return rows;
}

/// Keeps the same pairs in input order, which is no order of their keys.
struct InInputOrder : Job<std::uint64_t, std::string> {
  void configure(Setup& setup) override { setup.slicing = Slicing::between_keys; }
  void map(const Record& line, Emitter& out) override { out.emit(line.offset, line.text); }
  void reduce(Key /*offset*/, Values& lines, Output& out) override {
    const PaddedView line = *lines.begin();
    out.write(line.substr(0, line.find('\t')), line.substr(line.find('\t') + 1));
  }
};

struct InFiveParts : ByKey {
  void configure(Setup& setup) override { setup.parts = 5; }
};

struct InTotalOrder : ByKey {
  void configure(Setup& setup) override {
    setup.total_order = true;
    setup.slicing = Slicing::between_values;
  }
};

/// Lists both sides of each key. Of some it reads only the first value on the left.
struct ListBoth : PairJob<std::string, std::string> {
  void configure(Setup& setup) override { setup.total_order = true; }
  static void map(const std::string& key, Group<std::string>& left, Group<std::string>& right,
                  Emitter& out) {
    for (const std::string& value : right) out.emit(key, "R" + value);
    for (const std::string& value : left) {
      out.emit(key, "L" + value);
      if (key.ends_with('0')) break;
    }
  }
};

struct TakesBothSides : PairJob<std::string, std::string> {
  static void map(const std::string& /*key*/, Group<std::string>& left, Group<std::string>& right,
                  Emitter& out) {
    out.emit(*left.begin(), *right.begin());
  }
};

TEST_CASE("a join of random pairs equals its model, however they were kept") {
  const unsigned seed = GENERATE(range(0U, world().size() > 3 ? 4U : 12U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  const std::array sides = {random_rows(random), random_rows(random)};
  Trial trial({as_lines(sides[0]), as_lines(sides[1])});
  trial.config.checkpoint = seed % 3 == 0;
  trial.config.adjust_budget = [](Budget& budget) { budget.least_slicing_gain = 0; };
  trial([&](Flow& flow) {
    const auto keep = [](const Input& input, unsigned way) {
      if (way == 0) return input.run<InInputOrder, std::string, std::string>();
      return way == 1 ? input.run<InFiveParts>() : input.run<ByKey>();
    };
    const auto [first, second] = flow.inputs("A", "B");
    const auto left = keep(first, seed % 4);
    join(left, keep(second, seed / 4)).write<ListBoth>();
    CHECK(left.size() == sides[0].size());
  });

  Rows expected;
  for (const auto& [key, value] : sides[1]) expected.emplace_back(key, "R" + value);
  std::set<std::string> seen;
  for (const auto& [key, value] : sides[0]) {
    if (seen.insert(key).second || !key.ends_with('0')) expected.emplace_back(key, "L" + value);
  }
  CHECK((trial.text() == as_lines(sorted_by_key(expected))));
}

TEST_CASE(
    "a total order's parts depend on the keys alone, and kept pairs are written in their order") {
  const unsigned seed = GENERATE(range(0U, world().size() > 3 ? 3U : 8U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  Rows rows = random_rows(random);
  const std::string typed = as_lines(rows);
  rows = sorted_by_key(rows);
  Trial trial({typed, as_lines(rows)});
  trial.config.reducers = 1 + seed * 3;
  trial.config.adjust_budget = [&](Budget& budget) {
    budget.least_slicing_gain = 0;
    budget.most_runs = seed % 2 == 0 ? 1 : 512;
  };
  trial([](Flow& flow) {
    const auto [shuffled, sorted] = flow.inputs("A", "B");
    shuffled.write_to<InTotalOrder>("a");
    sorted.write_to<InTotalOrder>("b");
    shuffled.run<InInputOrder, std::string, std::string>().write();
  });
  CHECK((trial.text("a") == as_lines(rows)));
  CHECK((trial.parts("a") == trial.parts("b")));
  CHECK(trial.parts("a").size() == trial.config.reducers);
  CHECK((trial.text() == typed));
}

TEST_CASE("a total order's parts are about equal") {
  std::string text;
  for (unsigned i = 0; i < 30'000; ++i) text += fmt::format("{:09}\tv\n", i * i);
  Trial trial({text});
  trial([](Flow& flow) { flow.input().write<InTotalOrder>(); });
  for (const std::string& part : trial.parts()) {
    CHECK(3 * static_cast<double>(part.size()) == Approx(text.size()).epsilon(0.1));
  }
}

TEST_CASE("reading a side that a key lacks is an error, which names the key") {
  CHECK_THROWS_WITH(Trial({"a\t1\nlone\t2\n", "a\t3\n"})([](Flow& flow) {
                      const auto [left, right] = flow.inputs("A", "B");
                      join(left.run<ByKey>(), right.run<ByKey>()).write<TakesBothSides>();
                    }),
                    ContainsSubstring("no value left") && ContainsSubstring("lone"));
}

TEST_CASE("a join leaves the larger side where it is, and pairs that lie alike too") {
  Rows many;
  Rows few;
  for (int i = 0; i < 40'000; ++i) many.emplace_back(std::to_string(i), std::string(100, 'x'));
  for (int i = 0; i < 40'000; i += 1000) few.emplace_back(std::to_string(i), "");
  const Report report = Trial({as_lines(many), as_lines(few)})([](Flow& flow) {
    const auto [first, second] = flow.inputs("A", "B");
    const auto large = first.run<ByKey>();
    join(large, large).write_to<ListBoth>("alike");
    join(second.run<ByKey>(), large).write<ListBoth>();
  });
  if (!world().is_root()) return;
  REQUIRE(report.steps.size() == 4);
  CHECK(report.steps[1].counters.at("join_moved_bytes") == 0);
  CHECK(report.steps[3].counters.at("join_moved_bytes") < world().size() * 400);
}

}  // namespace
}  // namespace mrmpi::test
