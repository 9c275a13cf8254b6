#include <fmt/format.h>

#include <random>

#include "cluster/launch.hpp"
#include "engine/flow.hpp"
#include "support/catch.hpp"
#include "support/jobs.hpp"
#include "support/world.hpp"

using namespace mrmpi;
using namespace mrmpi::test;

namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

/// Runs a pipeline on all ranks, over files of these texts.
class Trial : Pipeline {
 public:
  explicit Trial(const std::vector<std::string>& texts) {
    if (world().is_root()) dir_.emplace();
    const std::string root = world().broadcast(dir_ ? dir_->path() : "");
    for (const std::string& text : texts) {
      const std::string name = std::to_string(config.input.paths.size());
      if (dir_) dir_->write(name, text);
      config.input.paths.push_back(fmt::format("{}/{}", root, name));
    }
    config.output = root + "/out";
    config.memory_bytes = kLeastMemory;
    config.reducers = 3;
    config.quiet = config.overwrite = true;
  }

  Report operator()(std::function<void(Flow&)> steps) {
    steps_ = std::move(steps);
    return run_pipeline(world(), *this, config, {}, {});
  }
  /// Collective.
  [[nodiscard]] std::vector<std::string> parts(const std::string& name = "") const {
    return world().from_root([&] { return read_parts(config.output / name); });
  }
  [[nodiscard]] std::string text(const std::string& name = "") const {
    std::string all;
    for (const std::string& part : parts(name)) all += part;
    return all;
  }

  Config config;

 private:
  void run(Flow& flow) const override { steps_(flow); }

  std::optional<TempDir> dir_;
  std::function<void(Flow&)> steps_;
};

std::string as_lines(const Rows& rows) {
  std::string text;
  for (const auto& [key, value] : rows) text += fmt::format("{}\t{}\n", key, value);
  return text;
}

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

struct ByKey : Job<std::string, std::string> {
  void map(const Record& line, Emitter& out) override {
    std::string_view key;
    std::string_view value;
    line.parse('\t', key, value) ? out.emit(key, value) : out.skip(line);
  }
};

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

template <class K>
struct Count : Job<K, std::int64_t> {
  void configure(typename Count::Setup& setup) override {
    setup.combine_with(std::plus());
    setup.slicing = Slicing::between_keys;
  }
  void map(const Record& line, typename Count::Emitter& out) override {
    K key{};
    std::int64_t count = 0;
    line.parse('\t', key, count) ? out.emit(key, count) : out.skip(line);
  }
  void reduce(const K& key, typename Count::Values& counts, Output& out) override {
    out.write(key, counts.sum());
  }
};

/// Has a combiner and no reduce. Each value is a digit, under a subkey that says if it is odd.
struct JoinDigits : Job<std::string, std::string, bool> {
  void configure(Setup& setup) override {
    setup.combine_with(std::plus());
    setup.slicing = Slicing::between_values;
    setup.total_order = true;
  }
  void map(const Record& line, Emitter& out) override {
    out.set_subkey(line.text[1] % 2 != 0);
    out.emit(line.text.substr(0, 1), line.text.substr(1));
  }
};

/// Its keys are short or long, as the lines' names are. It keeps each one's first value.
struct FirstOfEach : Job<std::pair<std::string, std::uint8_t>, int> {
  void configure(Setup& setup) override {
    setup.combine_with([](int first, int /*next*/) { return first; });
  }
  void map(const Record& line, Emitter& out) override {
    out.emit({std::string(line.text), 0}, static_cast<int>(line.offset));
  }
};

struct Measures : Job<std::string, double> {
  void map(const Record& line, Emitter& out) override {
    out.emit(line.text, std::stod(std::string(line.text)));
  }
};

struct TakesBothSides : PairJob<std::string, std::string> {
  static void map(const std::string& /*key*/, Group<std::string>& left, Group<std::string>& right,
                  Emitter& out) {
    out.emit(*left.begin(), *right.begin());
  }
};

struct AddUp : Job<int, int> {
  void map(const Record& line, Emitter& out) override {
    double number = 0;
    if (!line.parse('\t', number)) return out.skip(line);
    out.total("all") += number;
    out.total("negated") -= number;
    --out.counter("fewer");
  }
};

}  // namespace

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

TEMPLATE_TEST_CASE("numbers as keys are combined, listed and ranked, near each other or not", "",
                   std::int8_t, std::uint32_t, std::int64_t) {
  std::mt19937_64 random(sizeof(TestType));
  std::map<TestType, std::int64_t> sums;
  std::string text;
  for (int i = 0; i < 20'000; ++i) {
    const auto key = static_cast<TestType>(i % 7 == 3 ? random() : random() % 5000 - 100);
    const std::int64_t count = static_cast<std::int64_t>(random() % 9) - 4;
    sums[key] += count;
    text += fmt::format("{}\t{}\n", key, count);
  }
  const std::vector<std::pair<TestType, std::int64_t>> all(sums.begin(), sums.end());
  auto best = all;
  std::ranges::stable_sort(best, std::greater(), [](const auto& pair) { return pair.second; });

  Trial({text})([&](Flow& flow) {
    const auto counts = flow.input().run<Count<TestType>>();
    const auto table = counts.table();
    CHECK(std::ranges::equal(table, all));
    CHECK(*table.find(all.back().first) == all.back().second);
    for (const std::size_t count : {0U, 1U, 100U, 1'000'000U}) {
      CHECK(std::ranges::equal(counts.top(count).table(),
                               std::span(best).first(std::min(count, best.size()))));
    }
    counts.write();
  });
}

TEST_CASE("without a reduce, a combiner leaves one total for each key and subkey") {
  std::mt19937 random(1);
  std::vector<std::string> texts(6);
  std::map<std::pair<std::string, bool>, std::string> totals;
  for (std::string& text : texts) {
    for (int i = 0; i < 30'000; ++i) {
      const std::string key = random() % 9 == 0 ? "a" : "b";
      const std::uint64_t digit = random() % 10;
      totals[{key, digit % 2 != 0}] += std::to_string(digit);
      text += fmt::format("{}{}\n", key, digit);
    }
  }
  Rows expected;
  for (const auto& [key, total] : totals) expected.emplace_back(key.first, total);
  Trial trial(texts);
  trial.config.adjust_budget = [](Budget& budget) { budget.least_slicing_gain = 0; };
  trial([](Flow& flow) {
    flow.input().write_to<JoinDigits>("written");
    flow.input().run<JoinDigits>().write();
  });
  CHECK((trial.text("written") == as_lines(expected)));
  CHECK((trial.text() == as_lines(expected)));
}

TEST_CASE("a combiner gets a short key's values in order, also after a long key") {
  std::string text = "a long\tkey\n";
  for (int i = 0; i < 1000; ++i) text += "a\t\n";
  Trial({text})([](Flow& flow) {
    CHECK(*flow.input().run<FirstOfEach>().table().find({"a\t", 0}) == 11);
    flow.input().write<ByKey>();
  });
}

TEST_CASE("a pipeline starts over if it finds kept pairs gone when it makes a table") {
  Trial trial({"a\t1\n", "b\t2\n"});
  trial.config.checkpoint = true;
  bool fails = true;
  const auto steps = [&](Flow& flow) {
    const auto [first, second] = flow.inputs("A", "B");
    const auto earlier = first.run<ByKey>();
    const auto later = second.run<ByKey>();
    if (std::exchange(fails, false)) throw Error("not yet");
    const auto table = earlier.table();
    CHECK(*table.find("a") == "1");
    later.write();
  };
  CHECK_THROWS_WITH(trial(steps), "not yet");
  world().on_root([&] {
    REQUIRE(
        run({"sh", "-c", R"(rm "$0"/_temporary/*/saved/step-0/result/rows-*)", trial.config.output})
            .status == 0);
  });
  trial(steps);
  CHECK(trial.text() == "b\t2\n");
}

TEST_CASE("NaN is never among the top before a number") {
  Trial({"nan\n-inf\n2\n-nan\n"})([](Flow& flow) {
    const auto best = flow.input().run<Measures>().top(2);
    const auto table = best.table();
    CHECK(std::vector(table.begin(), table.end()) ==
          std::vector<std::pair<std::string, double>>{{"2", 2}, {"-inf", -HUGE_VAL}});
    best.write();
  });
}

TEST_CASE("reading a side that a key lacks is an error, which names the key") {
  CHECK_THROWS_WITH(Trial({"a\t1\nlone\t2\n", "a\t3\n"})([](Flow& flow) {
                      const auto [left, right] = flow.inputs("A", "B");
                      join(left.run<ByKey>(), right.run<ByKey>()).write<TakesBothSides>();
                    }),
                    ContainsSubstring("no value left") && ContainsSubstring("lone"));
}

TEST_CASE("every rank knows a step's totals, which lose no digit") {
  std::string text = "1e300\n0.1\n4.9e-324\n";
  for (int i = 0; i < 5000; ++i) text += "1e17\n0.25\n-1e17\n";
  Trial({text + "-1e300\n-0.1\n", "inf\n1\n"})([](Flow& flow) {
    const auto [finite, unbounded] = flow.inputs("A", "B");
    const auto sums = finite.run<AddUp>();
    CHECK(sums.total("all") == 1250);
    CHECK(sums.total("negated") == -1250);
    CHECK(sums.counter("fewer") == -15'005);
    CHECK(sums.total("untouched") == 0);
    CHECK(unbounded.write<AddUp>().total("negated") == -HUGE_VAL);
  });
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

TEST_CASE("a driver that fails or strays on one rank ends all of them") {
  Trial trial({"a\tb\n"});
  const bool is_last = world().rank() + 1 == world().size();
  CHECK_THROWS_WITH(trial([&](Flow& flow) {
                      const auto pairs = flow.input().run<ByKey>();
                      if (is_last) throw std::runtime_error("no luck");
                      pairs.write();
                    }),
                    "no luck");
  if (world().size() == 1) return;
  CHECK_THROWS_WITH(trial([&](Flow& flow) { flow.input().write_to<ByKey>(is_last ? "a" : "b"); }),
                    ContainsSubstring("different steps"));
}
