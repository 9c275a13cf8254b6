#include <random>

#include "trial.hpp"

namespace mrmpi::test {
namespace {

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

struct AddUp : Job<int, int> {
  void map(const Record& line, Emitter& out) override {
    double number = 0;
    if (!line.parse('\t', number)) return out.skip(line);
    out.total("all") += number;
    out.total("negated") -= number;
    --out.counter("fewer");
  }
};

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

TEST_CASE("NaN is never among the top before a number") {
  Trial({"nan\n-inf\n2\n-nan\n"})([](Flow& flow) {
    const auto best = flow.input().run<Measures>().top(2);
    const auto table = best.table();
    CHECK(std::vector(table.begin(), table.end()) ==
          std::vector<std::pair<std::string, double>>{{"2", 2}, {"-inf", -HUGE_VAL}});
    best.write();
  });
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

}  // namespace
}  // namespace mrmpi::test
