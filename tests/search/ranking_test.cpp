#include "search/ranking.hpp"

#include <fcntl.h>

#include <filesystem>

#include "compact/conversion.hpp"
#include "mrmpi/detail/error.hpp"
#include "search/model.hpp"
#include "search/spellings.hpp"
#include "support/catch.hpp"
#include "support/jobs.hpp"

namespace mrmpi::test {
namespace {

using Ranking = std::vector<std::pair<std::string, search::Score>>;

class Searcher {
 public:
  explicit Searcher(const std::string& folder)
      : index_(compact::open_index(folder, scratch_.path())),
        analyzer_(index_->facts().tokens, index_->facts().layout.has_positions),
        spellings_(*index_, analyzer_, scratch_.path()),
        ranker_(*index_, {}) {}

  Ranking rank(const std::string& text, std::uint64_t top = UINT64_MAX) {
    search::Query query = parse_query(text, analyzer_);
    spellings_.find(query);
    Ranking found;
    for (const search::Ranked& each : ranker_.rank(query, top))
      found.emplace_back(each.name, each.score);
    return found;
  }

 private:
  TempDir scratch_;
  std::unique_ptr<compact::Index> index_;
  search::Analyzer analyzer_;
  search::Spellings spellings_;
  search::Ranker ranker_;
};

std::string write_input(const TempDir& dir, const SearchModel& model, bool as_lines) {
  std::string lines;
  for (const auto& [name, text] : model.documents()) {
    if (!as_lines) dir.write("in/" + name, text);
    lines.append(name).append("\t").append(text).append("\n");
  }
  return as_lines ? dir.write("lines.tsv", lines) : dir / "in";
}

/// The first document on which they disagree, or "".
std::string disagreement(const Ranking& found, const std::map<std::string, std::string>& documents,
                         const SearchModel::Scores& expected) {
  const std::map<std::string, search::Score> by_name(found.begin(), found.end());
  if (by_name.size() != found.size()) return "one that is listed twice";
  auto score = expected.begin();
  for (const auto& [name, text] : documents) {
    const std::optional<double> wanted = *score++;
    const auto got = by_name.find(name);
    const double points = got == by_name.end() ? -1 : got->second;
    if (std::abs(points - wanted.value_or(-1)) > 1e-9) return name;
  }
  return "";
}

TEST_CASE("search gives what a scan of every document gives") {
  const std::string job =
      GENERATE("invertedindex", "frequencyindex", "positionindex", "index", "small-scale-index");
  const bool as_lines = GENERATE(false, true);
  SearchModel model = as_lines ? SearchModel(2500, 16) : SearchModel(100, 600);
  const auto documents = model.documents();
  const TempDir dir;
  // One part from three ranks is written in slices.
  const test::Result made = test_jobs(
      as_lines ? 3 : 0, {job, "--documents", as_lines ? "lines" : "files", "--reducers",
                         as_lines ? "1" : "70", "--stopwords", dir.write("stop", model.kStopword),
                         write_input(dir, model, as_lines), dir / "out"});
  REQUIRE(made.status == 0);
  std::filesystem::rename(dir / "out", dir / "moved");

  Searcher searcher(dir / "moved");
  for (int i = 0; i < 50; ++i) {
    const auto [query, expected] =
        model.random_query(job != "invertedindex" && job != "frequencyindex");
    CAPTURE(job, as_lines, query);
    Ranking all = searcher.rank(query);
    REQUIRE(disagreement(all, documents, expected).empty());
    REQUIRE(std::ranges::is_sorted(all, [](const auto& one, const auto& other) {
      return std::tie(other.second, one.first) < std::tie(one.second, other.first);
    }));
    for (const std::size_t top : {40, 3, 1}) {
      all.resize(std::min(top, all.size()));
      REQUIRE(searcher.rank(query, top) == all);
    }
  }
}

TEST_CASE("ties go by name, however many there are") {
  const TempDir dir;
  std::string lines;
  for (int i = 1; i <= 20'000; ++i) lines += std::to_string(10'000 + i * 7919 % 20'000) + "\tx\n";
  REQUIRE(mrmpi(0, {"index", dir.write("in.tsv", lines), dir / "out"}).status == 0);
  for (const char* query : {"x", "NOT y"}) {
    const Ranking best = Searcher(dir / "out").rank(query, 2);
    CHECK(best.at(0).first + best.at(1).first == "1000010001");
  }
}

TEST_CASE("keys and names may be longer than a block") {
  const TempDir dir;
  const std::string word(100'000, 'm');
  const std::string name(70'000, 'n');
  const std::string input =
      dir.write("in", "a\tx " + word + "\n" + name + "\tx y\nz\ty " + word + "z z\n");
  REQUIRE(
      mrmpi(0, {GENERATE("frequencyindex", "index"), "--documents", "lines", input, dir / "out"})
          .status == 0);
  Searcher searcher(dir / "out");
  const auto names = [&](const std::string& query) {
    std::string joined;
    for (const auto& [each, score] : searcher.rank(query)) joined += each;
    return joined;
  };
  CHECK(names(word) == "a");
  CHECK(names("m*") == "az");
  CHECK(names("z") == "z");
  CHECK((names("x AND y") == name));
  CHECK((names("NOT z") == "a" + name));
  CHECK(names("a n zz").empty());
}

TEST_CASE("a flipped bit is refused or changes nothing") {
  const TempDir dir;
  const std::string input = write_input(dir, SearchModel(2500, 16), true);
  const bool is_text = GENERATE(true, false);
  REQUIRE(mrmpi(0, {is_text ? "frequencyindex" : "index", input, dir / "out"}).status == 0);
  const auto answer = [&] {
    return Searcher(dir / "out").rank(is_text ? "w1 w7 w1999 w9*" : "\"w1 w3\" w7 w1999 w9*", 20);
  };
  const Ranking sound = answer();
  std::mt19937 random(1);
  for (const std::string& name : is_text
                                     ? Names{"out/part-r-00000", "out/_meta/part-r-00000.blocks",
                                             "out/_meta/documents", "out/_meta/documents.blocks"}
                                     : Names{"out/part-r-00000.idx", "out/_meta/documents.idx"}) {
    const File file(dir / name, O_WRONLY);
    const std::string bytes = dir.read(name);
    int refusals = 0;
    for (int i = 0; i < (is_text ? 20 : 200); ++i) {
      const std::size_t at = random() % bytes.size();
      CAPTURE(name, at);
      file.write_at(at, std::string(1, static_cast<char>(bytes[at] ^ (1 << random() % 8))));
      try {
        const bool is_unchanged = answer() == sound;
        CHECK(is_unchanged);
      } catch (const Error& error) {
        CHECK_THAT(error.what(), ContainsSubstring("is damaged"));
        ++refusals;
      }
      file.write_at(at, bytes.substr(at, 1));
    }
    CHECK(refusals > 0);
  }
}

}  // namespace
}  // namespace mrmpi::test
