#include "support/jobs.hpp"

#include "input/packing.hpp"
#include "support/catch.hpp"
#include "writers.hpp"

namespace mrmpi::test {
namespace {

using namespace std::string_literals;
using Files = std::vector<std::pair<std::string, std::string>>;
using Lines = std::vector<std::string>;

struct Outcome : Result {
  Lines lines;
};

/// Runs a command on a folder of these files.
Outcome run_on(const Files& files, Arguments command, int ranks = 0) {
  const TempDir folder;
  for (const auto& [name, bytes] : files) folder.write("in/" + name, bytes);
  command.insert(command.end(), {folder / "in", folder / "out"});
  const Result run = mrmpi(ranks, command);
  return {run, run.status == 0 ? sorted_lines(folder / "out") : Lines()};
}

TEST_CASE("every form of a corpus gives the same index, at any ranks and however it is packed",
          "[unsanitized]") {
  const Corpus corpus = tricky_corpus(3, 3000, 60);
  const Lines expected =
      run_on({{"a.jsonl", written_as("lines.jsonl", corpus)}}, {"invertedindex"}).lines;
  REQUIRE(expected.size() > 1000);
  for (const std::string& name : kWrittenNames) {
    CAPTURE(name);
    const std::string bytes = written_as(name, corpus);
    Arguments command = {"invertedindex", "--memory", "32M"};
    if (name.ends_with("sv")) command.insert(command.end(), {"--text-field", "text"});
    CHECK(run_on({{name, bytes}}, command, 5).lines == expected);
    Files packed = {{name + ".gz", compressed(bytes, "gz")}};
    if (name.size() % 2 == 0) packed = {{"a.zip", archived({{name, bytes}}, "zip")}};
    CHECK(run_on(packed, command, 3).lines == expected);
  }
}

TEST_CASE("JSON whose first object is long needn't have one to a line") {
  const std::string first = R"({"text":"red)" + std::string(9000, ' ') + '"';
  for (const char* rest :
       {R"(}{"text":"fox"})", ",\n\"n\":1}\n{\"text\":\n\"fox\"}", "}\n{\"text\":\"fox\"}"}) {
    CHECK(run_on({{"a.json", first + rest}}, {"wordcount"}).lines == Lines{"fox\t1", "red\t1"});
  }
}

TEST_CASE("a row of very many cells is skipped, without listing them") {
  const Outcome outcome = run_on(
      {{"a.csv", "id,text\n1,red\n" + std::string(400'000, ',') + "x\n"}}, {"frequencyindex"});
  CHECK(outcome.lines == Lines{"red\t1:1"});
  CHECK_THAT(outcome.err, ContainsSubstring("far more cells"));
}

TEST_CASE("JSON among lines has the same limit on a record as JSON alone") {
  const std::string json = R"({"id":1,"text":")" + std::string(1'200'000, ' ') + "a\"}";
  const std::string lines = "2\tb\n" + std::string(1'500'000, '\n');
  for (const Files& files :
       {Files{{"a.jsonl", json}}, Files{{"a.jsonl", json}, {"b.txt", lines}}}) {
    CHECK_THAT(run_on(files, {"frequencyindex", "--memory", "32M"}).err,
               ContainsSubstring("longer than the limit"));
  }
}

TEST_CASE("names choose the kind of document only when all files agree") {
  const std::string json = R"({"id":"a","text":"red"})";
  const Outcome agreed = run_on(
      {{"a.jsonl", json}, {"b.NDJSON.gz", compressed(json, "gz")}, {"empty", ""}}, {"wordcount"});
  CHECK(agreed.lines == Lines{"red\t2"});
  CHECK_THAT(agreed.err, ContainsSubstring("--documents jsonl"));
  CHECK(run_on({{"a.json", json}, {"b.c", std::string(99, ' ') + 'x'}}, {"wordcount"}).lines ==
        Lines{"x\t1", json + "\t1"});
  CHECK(run_on({{"a.json", json}}, {"wordcount", "--documents", "files"}).lines ==
        Lines{json + "\t1"});
  CHECK(run_on({{"a.jsonl.tar.gz", archived({{"a.jsonl.tar.gz", json}}, "tar.gz")}}, {"wordcount"})
            .lines == Lines{"red\t1"});
  CHECK(run_on({{"a.txt", json}}, {"wordcount", "--documents", "jsonl"}).lines == Lines{"red\t1"});
  CHECK_THAT(run_on({{"a.json", json}, {"README", "x"}}, {"wordcount"}).err,
             ContainsSubstring("README") && ContainsSubstring("--documents") &&
                 ContainsSubstring("--exclude"));
  CHECK(run_on({{"a.tsv", "a\tred fox"}, {"b.txt", "b\tred"}}, {"frequencyindex"}).lines ==
        Lines{"fox\ta:1", "red\ta:1 b:1"});
}

TEST_CASE("a file without text has no say in the kind") {
  const Outcome outcome = run_on({{"a.tsv", "id\ttext\n7\tred\n"},
                                  {"b.tsv.gz", compressed("", "gz")},
                                  {"c.gz", compressed("", "gz")},
                                  {"d.jsonl", "\xef\xbb\xbf"},
                                  {"e.tsv", "\r\n"},
                                  {"f.csv", "\n"}},
                                 {"frequencyindex"});
  CHECK(outcome.lines == Lines{"red\t7:1"});
  CHECK_THAT(outcome.err, ContainsSubstring("--documents csv") && !ContainsSubstring("warning"));
}

TEST_CASE("Hadoop's jobs read a table as text unless told otherwise") {
  const Files table = {{"a.csv", "id,text\n7,red\n"}};
  CHECK(run_on(table, {"wordcount"}).lines == Lines{"7,red\t1", "id,text\t1"});
  CHECK(run_on(table, {"wordcount", "--documents", "csv"}).lines == Lines{"red\t1"});
  CHECK(run_on(table, {"frequencyindex"}).lines == Lines{"red\t7:1"});
}

TEST_CASE("no phrase spans two fields, and a record without an id is named by its place") {
  const Files files = {
      {"a.jsonl", "{\"title\":\"\",\"text\":\"red\"}\n{\"title\":\"red\",\"text\":\"fox\"}\n"}};
  CHECK(run_on(files, {"positionindex"}).lines ==
        Lines{"fox\t (a.jsonl:26, 102)", "red\t (a.jsonl:0, 1) (a.jsonl:26, 1)"});
  CHECK(run_on(files, {"invertedindex"}).lines[0] == "fox\ta.jsonl:26:4");
}

TEST_CASE("a doubt or a skipped record is told once, with its place and cause") {
  const Outcome skipped =
      run_on({{"a.csv", "id,text\na,\"x\ny\"\nb,c,d\n"}}, {"frequencyindex"}, 2);
  CHECK_THAT(skipped.err,
             ContainsSubstring(
                 "1 of 2 records couldn't be read, the first in a.csv, line 4 (it has 3 cells"));
  const Outcome titles =
      run_on({{"a.json", R"([{"title":"a","abstract":"b"},{"title":"c"}])"}}, {"wordcount"}, 2);
  CHECK_THAT(titles.err, ContainsSubstring("warning: some documents have a title, but no text") &&
                             !ContainsSubstring("counted"));
  CHECK_THAT(run_on({{"a.tsv", "id\ttext\na\t\"x\nb\ty\nc\t12\"\n"}}, {"frequencyindex"}).err,
             ContainsSubstring("look like rows"));
}

TEST_CASE("a repeated id is refused with both places, except as Hadoop adds lines up") {
  const Files lines = {{"a.tsv", "0\tred\n1\tred\n1\tred\n"}, {"b.tsv", "\n0\tred\n"}};
  const Outcome added = run_on(lines, {"frequencyindex"}, 3);
  CHECK(added.lines == Lines{"red\t0:2 1:2"});
  CHECK_THAT(added.err, ContainsSubstring("\"0\" is in a.tsv and in b.tsv") &&
                            ContainsSubstring("lines_with_repeated_ids: 2"));
  CHECK_THAT(run_on({lines[0]}, {"frequencyindex"}).err, !ContainsSubstring("warning"));
  CHECK_THAT(run_on(lines, {"positionindex", "--documents", "lines"}, 2).err,
             ContainsSubstring("\"0\" is in a.tsv, line 1 and again in b.tsv, line 2"));
  CHECK_THAT(run_on({{"a.csv", "id,text\n1,a\n1,b\n"}}, {"frequencyindex"}).err,
             ContainsSubstring("a.csv, line 2 and again in a.csv, line 3"));
}

TEST_CASE("an index job refuses an earlier index, and other jobs read it", "[unsanitized]") {
  const TempDir folder;
  REQUIRE(
      mrmpi(0, {"frequencyindex", folder.write("a.tsv", "a\tred\n"), folder / "in/old"}).status ==
      0);
  REQUIRE(run({"tar", "-czf", folder / "in.tgz", "-C", folder.path(), "in"}).status == 0);
  for (const char* input : {"in", "in/old/part-*", "in.tgz"}) {
    CHECK_THAT(mrmpi(2, {"invertedindex", folder / input, folder / "out"}).err,
               ContainsSubstring("old is an index"));
  }
  CHECK(mrmpi(0, {"wordcount", folder / "in", folder / "counts"}).status == 0);
  CHECK(mrmpi(0, {"frequencyindex", folder / "counts", folder / "out"}).status == 0);
}

TEST_CASE("a binary file is left out as such") {
  const std::string image =
      "\x89PNG\r\n\x1a\n" + random_text(2000, 1, "\0\1\2\3\4\5\6\x10 abc\xff\x80"s);
  const Outcome some =
      run_on({{"a.txt", "red"}, {"b.png", image}, {"c.o", image}}, {"wordcount"}, 2);
  CHECK(some.lines == Lines{"red\t1"});
  CHECK_THAT(some.err, ContainsSubstring("2 binary files") && ContainsSubstring("b.png") &&
                           !ContainsSubstring("encoding"));
  CHECK_THAT(run_on({{"b.png", image}}, {"wordcount"}).err, ContainsSubstring("b.png is binary"));
  CHECK(run_on({{"a.tsv", "a\t" + image.substr(8) + "\nb\tred"}}, {"frequencyindex"}).status == 0);
  std::string wide;
  for (const char byte : random_text(2000, 1)) wide += {byte, '\0'};
  CHECK_THAT(run_on({{"a.txt", wide}}, {"wordcount"}).err, ContainsSubstring("--encoding"));
}

}  // namespace
}  // namespace mrmpi::test
