#include "support/jobs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <random>
#include <set>

#include "base/file.hpp"
#include "support/catch.hpp"
#include "support/report.hpp"

using namespace mrmpi::test;

namespace {

using Words = std::vector<std::string>;

/// Runs a built-in job on dir/in, and returns its parts end to end.
std::string output_of(const TempDir& dir, int ranks, Arguments arguments) {
  arguments.insert(arguments.end(), {"--overwrite", dir / "in", dir / "out"});
  const Result result = mrmpi::test::mrmpi(ranks, arguments);
  if (result.status != 0) return result.err;
  return fmt::format("{}", fmt::join(read_parts(dir / "out"), ""));
}

std::string output_for(const Arguments& arguments,
                       const std::map<std::string, std::string>& files) {
  const TempDir dir;
  for (const auto& [name, text] : files) dir.write("in/" + name, text);
  return output_of(dir, 0, arguments);
}

Words random_words(std::mt19937& random, std::size_t count, unsigned vocabulary) {
  Words words(count);
  for (std::string& word : words) word = fmt::format("w{}", random() % vocabulary);
  return words;
}

double jaccard(const Words& a, const Words& b) {
  std::map<Words, unsigned> sides;
  for (const Words* words : {&a, &b}) {
    for (auto first = words->begin(); first + 5 <= words->end(); ++first) {
      sides[{first, first + 5}] |= words == &a ? 1U : 2U;
    }
  }
  const auto shared =
      std::ranges::count_if(sides, [](const auto& each) { return each.second == 3; });
  return static_cast<double>(shared) / static_cast<double>(sides.size());
}

}  // namespace

TEST_CASE("sort gives what GNU sort does, in the same parts at any ranks") {
  const TempDir dir;
  std::mt19937 random(1);
  std::string text;
  while (text.size() < 12'000'000) {
    text += std::string(random() % 9 == 0 ? 400 : 0, 'p');
    for (auto length = random() % 40; length > 0; --length)
      text += "ab\t \xe9Z\r"[random() % (length > 1 ? 7 : 6)];
    text += '\n';
  }
  dir.write("in/a.txt", text + "no end");
  dir.write("in/b.txt", "\n\nb\n");
  const std::string expected = run({"sort", dir / "in/a.txt", dir / "in/b.txt"}, {"LC_ALL=C"}).out;
  CHECK((output_of(dir, 0, {"sort", "--reducers", "5"}) == expected));
  const auto parts = read_parts(dir / "out");
  for (const int ranks : {3, 16}) {
    output_of(dir, ranks, {"sort", "--reducers", "5", "--memory", "32M"});
    CHECK((read_parts(dir / "out") == parts));
  }
  CHECK((mrmpi::test::mrmpi(0, {"cat", dir / "out"}).out == expected));
}

TEST_CASE("sort takes lines however they end") {
  for (const std::string text : {"b\r\na\r\n",
                                 "\xef\xbb\xbf"
                                 "b\na",
                                 "b\ra\r"}) {
    CHECK(output_for({"sort"}, {{"f", text}}) == "a\nb\n");
  }
}

TEST_CASE("sort keeps binary records whole, and those of one key in input order") {
  const TempDir dir;
  std::mt19937 random(2);
  Words records(40'000, std::string(23, '\0'));
  for (std::string& record : records) std::ranges::generate(record, std::ref(random));
  records[0].replace(0, 3, "\x1f\x8b\x08");
  const auto half = records.begin() + 20'001;
  dir.write("in/a", fmt::format("{}", fmt::join(records.begin(), half, "")));
  REQUIRE(run({"gzip", dir.write("in/b", fmt::format("{}", fmt::join(half, records.end(), "")))})
              .status == 0);
  std::ranges::stable_sort(records, {},
                           [](const std::string& record) { return record.substr(0, 2); });
  const Arguments command = {"sort", "--record-bytes", "23", "--key-bytes", "2"};
  for (const int ranks : {0, 3}) {
    CHECK((output_of(dir, ranks, command) == fmt::format("{}", fmt::join(records, ""))));
  }

  REQUIRE(run({"gzip", dir.write("in/c", std::string(50, 'x'))}).status == 0);
  CHECK_THAT(output_of(dir, 0, command),
             ContainsSubstring("c.gz has 50 bytes, which aren't whole records"));
  CHECK_THAT(output_of(dir, 0, {"sort", "--key-bytes", "2"}),
             ContainsSubstring("needs a --record-bytes"));
}

TEST_CASE("ngrams counts what a plain model does") {
  const auto [n, ranks] = GENERATE(table<std::size_t, int>({{1, 0}, {3, 3}, {9, 2}}));
  const TempDir dir;
  std::mt19937 random(3);
  std::map<std::string, std::uint64_t> counts;
  std::string text;
  for (int document = 0; document < 300; ++document) {
    const Words words = random_words(random, document == 7 ? 5000 : random() % 30, 4);
    text += fmt::format("d{}\t{}\n", document, fmt::join(words, ",  "));
    for (std::size_t i = 0; i + n <= words.size(); ++i) {
      ++counts[fmt::format("{}", fmt::join(std::span(words).subspan(i, n), " "))];
    }
  }
  dir.write("in/a.tsv", text);
  std::vector<std::pair<std::string, std::uint64_t>> rows(counts.begin(), counts.end());
  std::erase_if(rows, [](const auto& row) { return row.second < 2; });
  const auto as_text = [&] {
    std::string lines;
    for (const auto& [ngram, count] : rows) lines += fmt::format("{}\t{}\n", ngram, count);
    return lines;
  };
  const std::string length = std::to_string(n);
  CHECK(output_of(dir, ranks, {"ngrams", "--n", length, "--min-count", "2", "--reducers", "1"}) ==
        as_text());
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second; });
  rows.resize(std::min<std::size_t>(rows.size(), 20));
  CHECK(output_of(dir, ranks, {"ngrams", "--n", length, "--top", "20"}) == as_text());
}

TEST_CASE("an n-gram spans no field, file or stop word") {
  CHECK(output_for({"ngrams"}, {{"a.jsonl", R"({"title": "Red Fox", "text": "red fox."})"}}) ==
        "red fox\t2\n");
  CHECK(output_for({"ngrams"}, {{"a", "one\ntwo"}, {"b", "three"}}) == "one two\t1\n");
  CHECK(output_for({"ngrams", "--stopwords", "english"}, {{"a", "king of new york"}}) ==
        "new york\t1\n");
}

TEST_CASE("a job that maps whole files hints at idle ranks only if a file is large") {
  const TempDir dir;
  const std::size_t bytes = GENERATE(100U, 20'000'000U);
  const Result result = mrmpi::test::mrmpi(
      2, {"ngrams", dir.write("a.txt", "a b" + std::string(bytes, '\n')), dir / "out"});
  REQUIRE(result.status == 0);
  CHECK(occurrences(result.err, "had a split to map") == (bytes > 100 ? 1 : 0));
}

TEST_CASE("dedup finds near copies and nothing else, alike at any ranks") {
  const TempDir dir;
  std::mt19937 random(4);
  std::string originals;
  std::string copies;
  std::set<std::string> planted;
  for (int i = 0; i < 1000; ++i) {
    const Words words = random_words(random, 205, 5000);
    Words copy = words;
    const bool is_near = i % 2 == 0;
    for (std::size_t at = 10; at < (is_near ? 11 : 150); at += 10) copy[at] = "changed";
    const double similarity = i < 10 ? jaccard(words, copy) : is_near ? 0.95 : 0.49;
    REQUIRE(similarity == Approx(is_near ? 0.95 : 0.485).margin(0.012));
    originals += fmt::format("a{}\t{}\n", i, fmt::join(words, " "));
    copies += fmt::format("b{}\t{}\n", i, fmt::join(copy, " "));
    if (is_near) planted.insert(fmt::format("b{0}\ta{0}", i));
  }
  dir.write("in/1.tsv", originals);
  dir.write("in/2.tsv", copies);
  const std::string found = output_of(dir, 0, {"dedup"});
  const Words lines = sorted_lines(dir / "out");
  CHECK(std::ranges::includes(planted, lines));
  CHECK(lines.size() >= planted.size() * 99 / 100);
  for (const int ranks : {3, 16})
    CHECK((output_of(dir, ranks, {"dedup", "--memory", "32M"}) == found));
}

TEST_CASE("dedup follows a chain of small changes to its first document, in few rounds") {
  const TempDir dir;
  std::mt19937 random(5);
  const Words words = random_words(random, 3100, 100'000);
  Words lines;
  for (std::size_t i = 0; i < 1000; ++i) {
    lines.push_back(
        fmt::format("d{}\t{}\n", i, fmt::join(std::span(words).subspan(3 * i, 100), " ")));
  }
  std::ranges::shuffle(lines, random);
  dir.write("in/a.tsv", fmt::format("{}", fmt::join(lines, "")));
  const auto id = [](const std::string& line) { return line.substr(0, line.find('\t')); };
  std::string expected;
  for (const std::string& line : std::span(lines).subspan(1))
    expected += id(line) + '\t' + id(lines[0]) + '\n';
  CHECK(output_of(dir, 3, {"dedup"}) == expected);
  CHECK(occurrences(dir.read("out/_meta/report.json"), "Relink") < 30);
}

TEST_CASE("dedup stays within the least memory when a document has very many copies",
          "[unsanitized]") {
  const TempDir dir;
  const Arguments command = {"dedup", "--memory", "32M"};
  dir.write("in/a.tsv", "");
  CHECK(output_of(dir, 2, command).empty());
  const std::uint64_t idle = most_per_rank(dir / "out", "peak_rss_bytes");
  std::string text;
  std::string expected;
  for (int i = 0; i < 50'000; ++i) {
    text += fmt::format("{}\tthe same six words every time\n", i);
    if (i > 0) expected += fmt::format("{}\t0\n", i);
  }
  dir.write("in/a.tsv", text);
  CHECK((output_of(dir, 2, command) == expected));
  CHECK(most_per_rank(dir / "out", "peak_rss_bytes") <= idle + (32U << 20U));
  CHECK(counter(dir / "out", "spilled_bytes") > 0);
}

TEST_CASE("dedup --exact wants equal text, and no words are no likeness") {
  const std::map<std::string, std::string> files = {
      {"a", "One two"}, {"b", "one, two!"}, {"c\td", "One two"}, {"e", "?"}, {"f", "!"}};
  CHECK(output_for({"dedup"}, files) == "b\ta\nc\\x09d\ta\n");
  CHECK(output_for({"dedup", "--exact"}, files) == "c\\x09d\ta\n");
  CHECK(output_for({"dedup", "--exact"}, {{"a.jsonl", R"({"id": 1, "title": "ab", "text": "c"}
                                                         {"id": 2, "title": "a", "text": "bc"}
                                                         {"id": 3, "text": "c", "title": "ab"})"}}) ==
        "3\t1\n");
}

TEST_CASE("dedup links a very short text to each copy once, and still finds what is like it") {
  const TempDir dir;
  dir.write("in/a.tsv", "1\ta b c d e f\n2\tA b c d e f\n3\ta b c d e f g\n");
  CHECK(output_of(dir, 0, {"dedup"}) == "2\t1\n");
  CHECK(counter(dir / "out", "map_output_records") < 16);
  CHECK(output_of(dir, 0, {"dedup", "--threshold", "0.5"}) == "2\t1\n3\t1\n");
}

TEST_CASE("dedup says how to compare the lines of a single plain file") {
  const TempDir dir;
  const std::string input = dir.write("a.txt", "one two\nthree\none two\n");
  CHECK_THAT(mrmpi::test::mrmpi(0, {"dedup", input, dir / "out"}).err,
             ContainsSubstring("--documents lines --id-field ''"));
  CHECK(output_for({"dedup", "--write-kept", "--documents", "lines", "--id-field", ""},
                   {{"a.txt", mrmpi::read_file(input)}}) == "one two\nthree\n");
}

TEST_CASE("dedup --write-kept leaves the other records as they were") {
  const auto warc = [](const std::string& id, const std::string& text) {
    return fmt::format(
        "WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Record-ID: <{}>\r\nContent-Length: "
        "{}\r\n\r\n{}\r\n\r\n",
        id, text.size(), text);
  };
  const auto [name, first, copy, other] =
      GENERATE_COPY(table<std::string, std::string, std::string, std::string>({
          {"a.tsv", "1\tsame text\n", "2\tSame  text\n", "3\tother\n"},
          {"a.csv", "id,text,more\n1,\"same\ntext\",x\n", "2,same text,y\n", "3,other,\"\"\"\"\n"},
          {"a.jsonl", "{\"text\": \"same\\u0020text\", \"n\": 1.50}\n",
           "{\"text\": \"same text\"}\n", "{\"text\":\"other\"}\n"},
          {"a.trec", "<DOC>\n<DOCNO>1</DOCNO>\nsame text\n</DOC>\n",
           "<DOC><DOCNO>2</DOCNO>same text</DOC>\n", "<DOC><DOCNO>3</DOCNO>other</DOC>\n"},
          {"a.wet", warc("1", "same text"), warc("2", "same text"), warc("3", "other")},
      }));
  CHECK(output_for({"dedup", "--write-kept"}, {{name, first + copy + other}}) == first + other);
}

TEST_CASE("dedup --write-kept gives each JSON object one line") {
  CHECK(output_for({"dedup", "--write-kept"},
                   {{"a.json", "[{\"text\":\"a\"},\r\n{\r\n \"text\": \"b\\n\"\r\n}]"}}) ==
        "{\"text\":\"a\"}\n{ \"text\": \"b\\n\"}\n");
}

TEST_CASE("dedup --write-kept gives each part the header, and refuses what it can't copy") {
  CHECK(output_for({"dedup", "--write-kept", "--reducers", "2"},
                   {{"a.csv", "id,text\n1,a\n"}, {"b.csv", "id,text\r\n2,b\r\n"}}) ==
        "id,text\n1,a\nid,text\n2,b\n");
  CHECK_THAT(output_for({"dedup", "--write-kept"},
                        {{"a.csv", "id,text\n1,a\n"}, {"b.csv", "text,id\nb,2\n"}}),
             ContainsSubstring("needs one header"));
  CHECK_THAT(output_for({"dedup", "--write-kept"}, {{"a", "text"}}),
             ContainsSubstring("these documents are files"));
}

TEST_CASE("Streaming's TotalOrderPartitioner orders the parts, by a comparator too") {
  const TempDir dir;
  std::string text;
  for (int i = 0; i < 3000; ++i) text += fmt::format("{}\tv\n", i * 7919 % 3000);
  dir.write("in/a", text);
  const auto sorted = [&](Arguments command) {
    command.insert(command.end(),
                   {"-partitioner", "org.apache.hadoop.mapred.lib.TotalOrderPartitioner",
                    "-numReduceTasks", "4", "-mapper", "cat", "-reducer", "cat"});
    std::string all = output_of(dir, 3, command);
    for (const std::string& part : read_parts(dir / "out")) CHECK(part.size() > text.size() / 5);
    return all;
  };
  CHECK((sorted({"streaming"}) == run({"sort", dir / "in/a"}, {"LC_ALL=C"}).out));
  CHECK((sorted({"streaming", "-D",
                 "mapreduce.job.output.key.comparator.class=KeyFieldBasedComparator", "-D",
                 "mapreduce.partition.keycomparator.options=-k1,1nr"}) ==
         run({"sort", "-nr", dir / "in/a"}).out));
}
