#include <fmt/format.h>

#include <random>

#include "search/searched.hpp"

namespace mrmpi::test {
namespace {

using namespace std::string_literals;

class Baseline : public Searched {
 public:
  Baseline() {
    dir.write("in/d.tsv", "1\tx\n2\ty not\n");
    index({"index"});
  }
  [[nodiscard]] Arguments queries(const std::string& bytes, const Arguments& more = {}) const {
    Arguments all = {"--queries", dir.write("q", bytes)};
    all.insert(all.end(), more.begin(), more.end());
    return all;
  }
  [[nodiscard]] Arguments judged(const std::string& bytes) const {
    return queries("7\tx y\n8\tnot\n9\tnone\n", {"--qrels", dir.write("qrels", bytes)});
  }
};

TEST_CASE_METHOD(Baseline, "queries come as lines, tables, JSON or topics") {
  const std::string run = "7 Q0 1 1 0.802591 mrmpi\n8 Q0 2 1 0.609970 mrmpi\n";
  for (
      const char* file : {
          "7\tx\n8\tNOT (z\n9\t\n",
          "\xef\xbb\xbfqid\ttext\r\n\"7\"\t\"x \"\"\"\r\n\t\r\n 8 \ty\t",
          "7\tx, id, z\n8\ty, z, z\n",
          "<top><num>7<title><![CDATA[x]]></title><desc>y<top><num>8<title>y",
          "Query,ID\n\"x,\nz\",7\ny,8\n",
          R"({"_id": "7", "text": "x", "metadata": {"query": "y"}})"
          "\n"
          R"({"_id": 8, "text": "y"})",
          R"([ {"query_id": 7, "query": "x"}, {"query_id": 8.0, "query": "y"} ])",
          "<top>\n<num> Number: 007\n<title> Topic: x\n\n<desc> Description:\ny\n</top>\n"
          "<TOP><NUM>8</NUM><DESC>&#121;</DESC></TOP>",
          R"(<?xml version="1.0"?><topics><topic number="7"><query>x</query><question>y</question>)"
          R"(</topic><topic type="a" number="8"><query>y</query></topic></topics>)",
      }) {
    CHECK(search(queries(file)).out == run);
  }
  CHECK_THAT(run, StartsWith(search(queries("\xff\xfe\x37\0\t\0x\0"s)).out + "8"));
  refuses(queries("7\tx\n8 y\n"), 1, "line 2 of");
  refuses(queries("7\tx\n7\ty\n"), 1, "line 1 has the id 7 too");
  refuses(queries("7\tcaf\xe9\n"), 1, "save the file as UTF-8");
  refuses(queries("{\"id\": 1, \"text\": \"x\"}\n{\"text\": \"y\"}"), 1, "line 2 of");
  refuses(queries("<top><title>x</top>"), 1, "has no <num>");
  refuses(queries("\n"), 1, "has no queries");
  refuses({"--queries", dir / "none"}, 1, "none");
}

TEST_CASE_METHOD(Baseline, "--match says how a query's words combine") {
  const std::string file = "a\tx y\nb\tnot y\nc\ty not\n";
  const auto count = [&](const char* match) {
    return std::ranges::count(search(queries(file, {"--match", match})).out, '\n');
  };
  CHECK(std::array{count("any"), count("all"), count("phrase")} == std::array<long, 3>{4, 2, 1});
  index({"index", "--no-positions"});
  refuses(queries("a\tx\nb\tx y\n", {"--match", "phrase"}), 1, "query b: a phrase needs positions");
}

TEST_CASE_METHOD(Baseline, "judgments come in TREC's form or BEIR's") {
  // Query 7 finds its one relevant document second, and 8 one of its two first.
  const std::string measures =
      "num_q                 \tall\t2\n"
      "map                   \tall\t0.5000\n"
      "recip_rank            \tall\t0.7500\n"
      "recall_1000           \tall\t0.7500\n"
      "ndcg_cut_10           \tall\t0.5055\n";
  for (const char* file : {
           "7 0 2 1\n7 0 1 0\n8 Q0  2 1\n8\t0\t3\t2\n9 0 1 1\n",
           "query-id\tcorpus-id\tscore\r\n7\t2\t1\r\n8\t2\t1\r\n8\t3\t2\r\n9\t1\t1\r\n\r\n",
           "\xef\xbb\xbfscore;qid;docid\n1.0;7;2\n1;8;\"2\"\n2;8;3\n1;9;1\n",
           "7\t2\t1\n7\t2\t1\n8\t2\t1\n8\t3\t2\n9\t1\t1",
       }) {
    const Result result = search(judged(file));
    CHECK(result.out == measures);
    CHECK_THAT(result.err, ContainsSubstring("1 of the 3 judged queries"));
  }
  refuses(judged("7 0 1 1\n7 0 1\t\n7 2\n"), 1, "line 3 of");
  refuses(judged("7 0 1 0.5\n"), 1, "a whole number");
  refuses(judged("7 0 1 1\n7 0 1 2\n"), 1, "another grade");
  refuses(judged("q7 0 1 1\n"), 1, "none of those ids");
  refuses({"x", "--qrels", "q"}, 2, "are for --queries");
}

// Debian doesn't have trec_eval, so CI runs this in the conda environment.
TEST_CASE_METHOD(Baseline, "--qrels agrees with trec_eval", "[.trec_eval]") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  const auto words = [&](int count) {
    std::string text;
    for (; count > 0; --count) text += fmt::format("w{} ", random() % (1 + random() % 60));
    return text;
  };
  std::string documents;
  std::string topics;
  std::string judgments;
  for (int i = 0; i < 2000; ++i) documents += fmt::format("d{}\t{}\n", i, words(3 + i % 4));
  for (int i = 0; i < 40; ++i)
    topics += fmt::format("{}\t{}\n", i, i == 7 ? "none" : words(1 + i % 3));
  for (int i = 0; i < 38 * 2100; i += 1 + static_cast<int>(random() % 20))
    judgments += fmt::format("{} 0 d{} {}\n", i / 2100 + 3, i % 2100,
                             i / 2100 == 5 ? 0 : static_cast<int>(random() % 5) - 1);
  dir.write("in/d.tsv", documents);
  index({"index"});
  const Result expected = run({"trec_eval", "-m", "num_q", "-m", "map", "-m", "recip_rank", "-m",
                               "recall.1000", "-m", "ndcg_cut.10", dir.write("qrels", judgments),
                               dir.write("run", search(queries(topics)).out)});
  REQUIRE(expected.status == 0);
  CHECK(search(queries(topics, {"--qrels", dir / "qrels"})).out == expected.out);
}

}  // namespace
}  // namespace mrmpi::test
