#include "support/catch.hpp"
#include "support/jobs.hpp"
#include "support/model.hpp"
#include "support/report.hpp"

using namespace mrmpi::test;
using Lines = std::vector<std::string>;
namespace fs = std::filesystem;

namespace {

std::string example(const std::string& name) {
  return fs::path(kSourceDir) / "data/examples" / name;
}

Result run_job(int ranks, const Arguments& arguments) {
  return mrmpi::test::mrmpi(ranks, arguments);
}

}  // namespace

TEST_CASE("the worked examples") {
  const int ranks = GENERATE(0, 3);
  const TempDir dir;
  REQUIRE(run_job(ranks, {"positionindex", example("positions"), dir / "p"}).status == 0);
  CHECK(sorted_lines(dir / "p") ==
        Lines{"a\t (T2, 3)", "banana\t (T2, 4)", "is\t (T0, 2) (T0, 5) (T1, 2) (T2, 2)",
              "it\t (T0, 1) (T0, 4) (T1, 3) (T2, 1)", "what\t (T0, 3) (T1, 1)"});

  REQUIRE(run_job(ranks, {"frequencyindex", example("frequencies.tsv"), dir / "f"}).status == 0);
  const Lines terms = sorted_lines(dir / "f");
  REQUIRE(terms.size() == 13);
  CHECK(terms[1] == "big\t202572272:1");
  CHECK(terms[6] == "hadoop\t202572271:1 202572272:1");
}

TEST_CASE("each job's parts are the model's, at any number of ranks") {
  const auto [job, ranks] = GENERATE(table<std::string, int>({{"invertedindex", 0},
                                                              {"invertedindex", 2},
                                                              {"invertedindex", 16},
                                                              {"positionindex", 7},
                                                              {"frequencyindex", 3},
                                                              {"wordcount", 1},
                                                              {"wordcount", 3}}));
  CAPTURE(job, ranks);
  std::mt19937 random(1);
  const Corpus corpus = {{"2009/a.txt", random_text(random, 200'000)},
                         {"2010/a.txt", random_text(random, 30'000)},
                         {"empty", ""}};
  const TempDir dir;
  for (const auto& [name, text] : corpus) dir.write("in/" + name, text);
  REQUIRE(run_job(ranks, {job, "--reducers", "4", dir / "in", dir / "out"}).status == 0);
  const Lines parts = read_parts(dir / "out");
  CHECK((parts == model_parts(job, corpus, 4)));
  CHECK(dir.read("out/_SUCCESS").empty());

  const std::string all = parts[0] + parts[1] + parts[2] + parts[3];
  const std::string input = corpus.at("2009/a.txt") + corpus.at("2010/a.txt");
  const std::size_t words =
      occurrences(input, "w") + (job == "frequencyindex" ? 0 : occurrences(input, "\t"));
  CHECK(counter(dir / "out", "map_input_records") == occurrences(input, "\n"));
  CHECK(counter(dir / "out", "map_output_records") == words);
  CHECK(counter(dir / "out", "reduce_input_records") ==
        std::max(counter(dir / "out", "combine_output_records"),
                 words - counter(dir / "out", "combine_input_records")));
  CHECK(counter(dir / "out", "reduce_input_groups") == occurrences(all, "\n"));
  CHECK(counter(dir / "out", "reduce_output_records") == occurrences(all, "\n"));
  CHECK(counter(dir / "out", "bytes_written") == all.size());
}

TEST_CASE("more ranks than bytes, with a part for each") {
  const TempDir dir;
  REQUIRE(run_job(5, {"invertedindex", dir.write("f", "a b"), dir / "out"}).status == 0);
  CHECK(read_parts(dir / "out") == Lines{"", "", "", "a\tf:0\n", "b\tf:2\n"});
}

TEST_CASE("offsets are true byte offsets, and stray bytes are kept with one warning") {
  const TempDir dir;
  const Result result = run_job(
      3, {"invertedindex", dir.write("f", "\xef\xbb\xbf\xc3\xa9 x\r\n\xe9 x \xe8"), dir / "out"});
  CHECK(sorted_lines(dir / "out") ==
        Lines{"x\tf:6,f:11", "\xc3\xa9\tf:3", "\xe8\tf:13", "\xe9\tf:9"});
  CHECK(occurrences(result.err, "--encoding") == 1);
}

TEST_CASE("a map-only run's parts follow the input") {
  const TempDir dir;
  dir.write("in/a", "x y\nz");
  dir.write("in/b", "y");
  REQUIRE(run_job(3, {"positionindex", "--reducers", "0", dir / "in", dir / "out"}).status == 0);
  CHECK(dir.read("out/part-m-00000") + dir.read("out/part-m-00001") +
            dir.read("out/part-m-00002") ==
        "x\t (a, 1)\ny\t (a, 2)\nz\t (a, 3)\ny\t (b, 1)\n");
}

TEST_CASE("a repeated id adds up in counts, and is refused in offsets") {
  const TempDir dir;
  const std::string input = dir.write("f", "b\tx\na\tx y\n\n b \tx x\n");
  REQUIRE(run_job(3, {"frequencyindex", input, dir / "counts"}).status == 0);
  CHECK(sorted_lines(dir / "counts") == Lines{"x\ta:1 b:3", "y\ta:1"});
  CHECK(dir.read("counts/_meta/documents") == "a\t2\nb\t3\n");

  const Result result = run_job(3, {"invertedindex", "--documents", "lines", input, dir / "out"});
  CHECK(result.status == 1);
  CHECK_THAT(result.err, ContainsSubstring("the id \"b\" is in f, line 1 and again in f, line 4"));
  CHECK_FALSE(fs::exists(dir / "out"));
}

TEST_CASE("a few unreadable lines get a warning, and many an error") {
  const TempDir dir;
  std::string text = "a\tx\r\n\r\n";
  for (int i = 0; i < 10; ++i) text += "no tab\n";
  Result result = run_job(3, {"frequencyindex", dir.write("f", text), dir / "few"});
  CHECK(result.status == 0);
  CHECK(occurrences(result.err, "10 of 11 lines couldn't be read, the first in f, line 3") == 1);

  dir.write("f", text + "no tab\n");
  result = run_job(0, {"frequencyindex", dir / "f", dir / "many"});
  CHECK(result.status == 1);
  CHECK_THAT(result.err,
             ContainsSubstring("--documents files") && ContainsSubstring("--max-skipped 92"));
  CHECK(run_job(0, {"frequencyindex", "--max-skipped", "92", dir / "f", dir / "many"}).status == 0);
  CHECK(run_job(0, {"frequencyindex", dir.write("f", "no tab"), dir / "all"}).status == 1);
}

TEST_CASE("wrong usage is status 2, and is told once") {
  const TempDir dir;
  const auto [arguments, message] = GENERATE(table<Arguments, std::string>({
      {{"nosuchjob"}, "there is no job nosuchjob"},
      {{"wordcount", "in"}, "and then OUTPUT"},
      {{"wordcount", "--frobnicate", "in", "out"}, "there is no option --frobnicate"},
      {{"wordcount", "--tokens", "commas", "in", "out"}, "--tokens takes whitespace or"},
      {{"wordcount", "--reducers", "-1", "in", "out"}, "--reducers takes a number"},
      {{"wordcount", "--memory", "16M", "in", "out"}, "at least 32M"},
  }));
  const Result result = run_job(arguments.size() == 2 ? 3 : 0, arguments);
  CHECK(result.status == 2);
  CHECK(occurrences(result.err, message) == 1);
}

TEST_CASE("help lists the jobs, and a job's options with its defaults") {
  CHECK_THAT(run_job(0, {"--help"}).out,
             ContainsSubstring("genrecount") && ContainsSubstring("search"));
  CHECK_THAT(run_job(0, {"frequencyindex", "--help"}).out,
             ContainsSubstring("(default: lower)") && ContainsSubstring("--checkpoint"));
  CHECK(occurrences(run_job(2, {"--version"}).out, "mrmpi ") == 1);
}
