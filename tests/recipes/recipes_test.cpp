#include <fmt/format.h>

#include <fstream>
#include <random>
#include <set>

#include "base/file.hpp"
#include "support/catch.hpp"
#include "support/jobs.hpp"
#include "support/report.hpp"

using namespace mrmpi::test;
namespace fs = std::filesystem;

namespace {

Result recipe(int ranks, const Arguments& arguments, const Environment& faults = {}) {
  return start_ranks(ranks, kRecipesProgram, arguments, faults).wait();
}

/// A random graph, and `pagerank` on it with a checkpoint.
struct Ranking {
  static constexpr std::size_t kPages = 20'000;

  Ranking() {
    std::mt19937 random(1);
    std::string text;
    for (std::size_t i = 0; i < 5 * kPages; ++i) {
      const auto& [from, to] =
          links.emplace_back(random() % (kPages - 100), i < kPages ? i : random() % 500);
      text += fmt::format("{}\t{}\n", from, to);
    }
    dir.write("links", text);
    REQUIRE(recipe(0, {"pagerank", "--reducers", "2", dir / "links", dir / "straight"}).status ==
            0);
  }

  Result run(int ranks, const std::string& fault = "") const {
    return recipe(ranks, {"pagerank", "--checkpoint", "--reducers", "2", dir / "links", out},
                  {"FAULT=" + fault});
  }
  [[nodiscard]] bool is_right() const { return read_parts(out) == read_parts(dir / "straight"); }
  /// The saved files whose names start so.
  [[nodiscard]] std::set<fs::path> saved(std::string_view start) const {
    std::set<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(out)) {
      if (entry.path().filename().native().starts_with(start)) files.insert(entry.path());
    }
    return files;
  }

  TempDir dir;
  std::string out = dir / "out";
  std::vector<std::pair<std::size_t, std::size_t>> links;
};

/// Two steps come before the first round.
constexpr const char* kInTenthRound = "pwrite 1 kill step-11/result/rows-";

}  // namespace

TEST_CASE("the manual shows the recipes as they are, and the first two are short") {
  const fs::path docs = fs::path(kSourceDir) / "docs";
  const std::string page = mrmpi::read_file(docs / "recipes.md");
  for (const std::string name :
       {"pagerank.cpp", "join.cpp", "most_rated.cpp", "tfidf.cpp", "anagrams_check.cpp"}) {
    const std::string source = mrmpi::read_file(docs / "recipes" / name);
    CHECK(page.find(source) != std::string::npos);
    if (name == "pagerank.cpp" || name == "join.cpp") CHECK(occurrences(source, "\n") < 40);
  }
}

TEST_CASE("PageRank equals a plain loop, with the same bytes at any ranks") {
  const Ranking job;
  std::vector<double> degrees(Ranking::kPages);
  for (const auto& [from, to] : job.links) ++degrees[from];
  std::vector<double> ranks(Ranking::kPages, 0.15);
  for (int round = 0; round < 15; ++round) {
    std::vector<double> next(ranks.size(), 0.15);
    for (const auto& [from, to] : job.links) next[to] += 0.85 * ranks[from] / degrees[from];
    ranks = next;
  }
  double worst = 0;
  for (const std::string& line : sorted_lines(job.dir / "straight")) {
    worst = std::max(
        worst, std::abs(std::stod(line.substr(line.find('\t'))) / ranks.at(std::stoul(line)) - 1));
  }
  CHECK(sorted_lines(job.dir / "straight").size() == ranks.size());
  CHECK(worst < 1e-7);

  for (const int count : {3, 16}) {
    const Result result = recipe(count, {"pagerank", "--reducers", "2", "--memory", "32M",
                                         "--overwrite", job.dir / "links", job.out});
    CHECK_THAT(result.err, ContainsSubstring("Spread, the last of 16"));
    CHECK(job.is_right());
  }
}

TEST_CASE("a pipeline that is killed in its tenth round continues from there, at any ranks") {
  const Ranking job;
  REQUIRE(job.run(2, kInTenthRound).status != 0);
  // The links, the last round's ranks and this one's are all that is kept.
  CHECK(job.saved("rows-").size() <= 6);
  CHECK(job.saved("finished").size() == 11);
  const Result result = job.run(GENERATE(0, 3));
  CHECK_THAT(result.err, ContainsSubstring("continued from its checkpoint"));
  CHECK(job.is_right());
  CHECK(counter(job.out, "bytes_read") == 0);
  // Rounds 11 to 15 and the writing are left, since the tenth had been mapped.
  CHECK(counter(job.out, "map_output_records") ==
        5 * (job.links.size() + Ranking::kPages) + Ranking::kPages);
}

TEST_CASE("a pipeline that is stopped again and again gets through") {
  const Ranking job;
  int stops = 0;
  while (job.run(stops % 2 == 0 ? 2 : 0, "fsync 3 stop result/rows-").status == 75)
    REQUIRE(++stops < 30);
  CHECK(stops > 3);
  CHECK(job.is_right());
}

TEST_CASE("a pipeline starts over if its input or what it has kept has changed") {
  const Ranking job;
  REQUIRE(job.run(0, kInTenthRound).status != 0);
  const std::string damaged = GENERATE("rows-", "finished", "input");
  if (damaged == "input") {
    fs::last_write_time(job.dir / "links",
                        fs::file_time_type::clock::now() - std::chrono::hours(1));
  } else {
    std::fstream(*job.saved(damaged).begin()).write("\xff\xff\xff\xff", 4);
  }
  CHECK(occurrences(job.run(2).err, "starting over") == 1);
  CHECK(job.is_right());
}

TEST_CASE("the join and the named outputs are right, wherever a run is killed") {
  const TempDir dir;
  const std::string ratings = dir.write("ratings", "2\tann\t5\n1\tbob\t3\n9\tbob\t1\n2\tcy\t4\n");
  const std::string titles = dir.write("titles", "1\tUp\n2\tJaws\n3\tAlien\n");
  const std::string out = dir / "out";
  REQUIRE(recipe(3, {"join", "--reducers", "1", ratings, titles, out}).status == 0);
  CHECK(read_parts(out)[0] == "Jaws\tann\t5\nJaws\tcy\t4\nUp\tbob\t3\n");
  CHECK(counter(out, "films without a title") == 1);

  const Arguments command = {"mostrated", "--checkpoint", "--overwrite", ratings, titles, out};
  const std::string fault = GENERATE("pwrite 1 kill step-3/result", "pwrite 1 kill named/top",
                                     "rename 1 kill /commit", "rename 1 kill /top/part-");
  REQUIRE(recipe(0, command, {"FAULT=" + fault}).status != 0);
  const Result result = recipe(0, command);
  CHECK_THAT(result.err, !ContainsSubstring("starting over"));
  CHECK(mrmpi::names_in(out) == mrmpi::Names{"_SUCCESS", "_meta", "all", "top"});
  CHECK(mrmpi::test::mrmpi(0, {"cat", out + "/top"}).out == "Jaws\t2\nUp\t1\n");
  CHECK(read_parts(out + "/all")[0] == "Jaws\t2\nUp\t1\n");
  CHECK_THAT(mrmpi::test::mrmpi(0, {"cat", out}).err,
             ContainsSubstring("give one of its folders: all top"));
}

TEST_CASE("a pipeline refuses a missing INPUT before its first step") {
  const TempDir dir;
  const Result result =
      recipe(0, {"join", dir.write("ratings", "bad"), dir / "absent", dir / "out"});
  CHECK_THAT(result.err, ContainsSubstring("absent: No such file"));
  CHECK_FALSE(fs::exists(dir / "out"));
}

TEST_CASE("TF-IDF weighs by the number of documents") {
  const TempDir dir;
  dir.write("in/a", "Red red fox");
  dir.write("in/b", "fox");
  REQUIRE(recipe(2, {"tfidf", "--case", "lower", dir / "in", dir / "out"}).status == 0);
  CHECK(sorted_lines(dir / "out") ==
        std::vector<std::string>{"a\tfox\t0", fmt::format("a\tred\t{}", 2 * std::log(2)),
                                 "b\tfox\t0"});
}
