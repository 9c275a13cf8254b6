// test_job() starts MPI in this process, which can then start no mpirun. So it is a program apart.

#include <mrmpi/testing.hpp>
#include <mrmpi/text_job.hpp>

#include "support/catch.hpp"

using namespace mrmpi;
using Texts = std::vector<std::string>;

namespace {

/// Joins each initial's words, by length. Only its combiner joins them.
struct ByInitial : TextJob<std::string, std::string, std::uint64_t> {
  std::string glue = "+";

  Options options() override {
    Options all = TextJob::options();
    all.push_back({"--glue", &glue, ""});
    return all;
  }
  void configure(Setup& setup) override {
    setup.combine_with([this](const std::string& a, const std::string& b) { return a + glue + b; });
    setup.partition_with(
        [](std::string_view key, unsigned parts) { return key < "n" ? parts - 1 : 0; });
  }
  void map(const Text& text, Emitter& out) override {
    for (const auto& word : text.words) {
      if (word.text == "fail") throw std::runtime_error("a bad word");
      out.set_subkey(word.text.size());
      out.emit(word.text.substr(0, 1), word.text);
      ++out.counter("words");
      out.total("halves") += 0.5;
    }
  }
};

struct Numbers : Job<int, int> {
  void map(const Record& line, Emitter& out) override {
    int number = 0;
    line.parse(',', number) ? out.emit(number, number) : out.skip(line);
  }
};

struct Failing : PairJob<int, int> {
  static void map(int key, int /*value*/, Emitter& /*out*/) {
    if (key == 300) throw std::runtime_error("too large");
  }
  static void map(int /*key*/, Group<int>& left, Group<int>& right, Emitter& out) {
    for (const int a : left) {
      for (const int b : right) out.emit(a, b);
    }
  }
};

struct SeesSplits : Failing {
  void finish_split(Emitter& /*out*/) override {}
};

struct ThreeFields : Numbers {
  void reduce(Key key, Values& /*values*/, Output& out) override { out.write(key, 1, 2); }
};

/// What the user is told if a pipeline has these steps.
std::string failure_of(const std::function<void(Flow&)>& steps,
                       const std::string& text = "1\n300\n300\n") {
  struct Steps : Pipeline {
    std::function<void(Flow&)> steps;
    void run(Flow& flow) const override { steps(flow); }
  };
  auto pipeline = std::make_shared<Steps>();
  pipeline->steps = steps;
  try {
    test_command({"test", "", {}, [&] { return pipeline; }}, {text}, {"--memory", "32M"});
  } catch (const Error& error) {
    return error.what();
  }
  return "no failure";
}

struct TwoOutputs : Pipeline {
  Options options() override { return options_of<ByInitial>(); }
  void run(Flow& flow) const override {
    const auto [words, numbers] = flow.inputs("WORDS", "NUMBERS");
    words.write_to<ByInitial>("words");
    numbers.run<Numbers>().top(2).write();
  }
};

struct RecordSizes : Job<std::string, std::uint64_t> {
  void configure(Setup& setup) override { setup.record_bytes = 4; }
  void map(const Record& record, Emitter& out) override { out.emit(record.text, record.offset); }
};

}  // namespace

TEST_CASE("a job runs on strings, with its options, combiner, subkeys and partitioner") {
  const TestResult result = test_job<ByInitial>(
      {"Zoo apple Ant", "axe"}, {"--reducers", "2", "--case", "lower", "--glue", "/"});
  CHECK(result.parts == Texts{"z\tzoo\n", "a\tant/axe\na\tapple\n"});
  CHECK(result.lines() == Texts{"z\tzoo", "a\tant/axe", "a\tapple"});
  CHECK(result.counter("words") == 4);
  CHECK(result.total("halves") == 2);

  CHECK_THROWS_WITH(test_job<ByInitial>({"a fail"}),
                    StartsWith("a bad word (while mapping input-1"));
  CHECK(test_job<ByInitial>({""}).parts == Texts{""});
}

TEST_CASE("a pipeline's steps get their options, and its outputs their names") {
  const TestResult result = test_job<TwoOutputs>({"a1 a2", "5\n-1\n7\n"}, {"--glue", "&"});
  CHECK(result.parts == Texts{"7\t7\n5\t5\n"});
  CHECK(result.outputs.at("words") == Texts{"a\ta1&a2\n"});
  CHECK_THROWS_WITH(test_job<TwoOutputs>({"a"}), StartsWith("give WORDS NUMBERS, and then OUTPUT"));
  CHECK_THROWS_WITH(test_job<TwoOutputs>({"a", "1"}, {"--reducers", "0"}),
                    ContainsSubstring("leave out --reducers 0"));
}

TEST_CASE("binary records are taken as they are, whatever their first bytes") {
  for (const std::string first :
       {"\x1f\x8b\x08\r", "\xef\xbb\xbf\n", "\xff\xfe\x01\x02", "PK\x03\x04", "PAR1", "%PDF"}) {
    const TestResult result =
        test_job<RecordSizes>({first + "\x15\r\n\x01"}, {"--encoding", "latin1"});
    CHECK(result.parts == Texts{"\x15\r\n\x01\t4\n" + first + "\t0\n"});
  }
  CHECK_THROWS_WITH(test_job<RecordSizes>({"123456"}),
                    StartsWith("input-1 has 6 bytes, which aren't whole records of 4"));
}

TEST_CASE("a pipeline's mistakes are named") {
  const auto numbers = [](Flow& flow) { return flow.input().run<Numbers>(); };
  CHECK_THAT(failure_of([&](Flow& flow) { numbers(flow).write<Failing>(); }),
             StartsWith("step 2, Failing: too large (while mapping the key \"300\")"));
  CHECK_THAT(failure_of([&](Flow& flow) { join(numbers(flow), numbers(flow)).write<Failing>(); }),
             ContainsSubstring("read only once"));
  CHECK_THAT(failure_of([](Flow& flow) { flow.input().run<Numbers, int, std::uint8_t>().write(); }),
             ContainsSubstring("writes the number 300 where its step keeps unsigned char"));
  CHECK_THAT(failure_of([](Flow& flow) { flow.input().run<Numbers, std::string, int>().write(); }),
             ContainsSubstring("where its step keeps std::string"));
  CHECK_THAT(failure_of([](Flow& flow) { flow.input().run<ThreeFields>().write(); }),
             ContainsSubstring("each must be out.write(key, value)"));
  CHECK_THAT(failure_of([&](Flow& flow) { numbers(flow).write<SeesSplits>(); }),
             ContainsSubstring("can't see them"));
  CHECK_THAT(failure_of(numbers), ContainsSubstring("writes nothing"));
  CHECK_THAT(failure_of([&](Flow& flow) { numbers(flow).write_to("../up"); }),
             ContainsSubstring("can't name an output"));
  CHECK_THAT(failure_of([&](Flow& flow) {
               numbers(flow).write();
               numbers(flow).write();
             }),
             ContainsSubstring("twice"));

  std::string many;
  for (int i = 0; i < 100'000; ++i) many += "1\n";
  CHECK_THAT(failure_of([&](Flow& flow) { std::ignore = numbers(flow).table(); }, many),
             ContainsSubstring("too many for a table on every rank; give --memory"));
}

TEST_CASE("a step's failure ends the command, even if the driver catches it") {
  const auto ignores_it = [](Flow& flow) {
    CHECK_THROWS(flow.input().run<ThreeFields>());
    CHECK_THROWS(flow.input().write<Numbers>());
  };
  CHECK_THAT(failure_of(ignores_it), StartsWith("step 1, ThreeFields"));
}
