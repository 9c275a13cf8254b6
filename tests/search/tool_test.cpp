#include <filesystem>

#include "search/searched.hpp"

namespace mrmpi::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

TEST_CASE_METHOD(Searched, "the query language") {
  dir.write("in/a", "heat flow f(x) AND");
  dir.write("in/b", "Heat slab a*b* (\"x");
  dir.write("in/c", "happy slab flow the");
  index({"invertedindex", "--case", "lower", "--stem", "english", "--stopwords",
         dir.write("stop", "the")});
  CHECK(names("HEATED") == "a b ");
  CHECK(names("heat happy NOT flow") == "b ");
  CHECK(names("happy OR heat AND slab") == "c b ");
  CHECK(names("heat AND NOT(slab)") == "a ");
  CHECK(names("the AND happy NOT the") == "c ");
  CHECK(names("HAPPY*") == "c ");
  CHECK(names("(f(x))") == "a ");
  CHECK(names("\"AND\"") == "a ");
  CHECK(names("\"a*b*\" AND \\(\\\"x") == "b ");
  CHECK_THAT(search({"the"}).err, ContainsSubstring("only stop words"));

  for (const char* query : {"", "a AND", "OR a", "()", "NOT"}) refuses({query}, 2, "is missing");
  refuses({"(a"}, 2, "a ( is never closed");
  refuses({"a) b"}, 2, "closes nothing");
  refuses({"\"a"}, 2, "the quote is never closed");
  refuses({"\"a\"*"}, 2, "only a word can be a prefix");
  refuses({"*"}, 2, "no word before");
  refuses({std::string(100'000, '(')}, 2, "nests over 64");
  refuses(Arguments(5000, "NOT"), 2, "nests over 64");
  refuses(Arguments(5000, "a"), 2, "over 4096 words");
  refuses({"\"heat flow\""}, 1, "run positionindex");
  refuses({}, 2, "either a QUERY or --queries");
  refuses({"a", "--queries", "q"}, 2, "either a QUERY or --queries");
  refuses({"a", "--top", "0"}, 2, "1 or more");
  refuses({"--json", "--queries", "q"}, 2, "leave out --json");
  refuses({"a", "--sources", "in"}, 2, "is for --context");
}

TEST_CASE_METHOD(Searched, "names stay whole in each format") {
  dir.write("in/a \"%:\t\n\xff", "x");
  index({"invertedindex"});
  // ln(1 + 0.5 / 1.5)
  CHECK(search({"x"}).out == "a \"%25:%09%0A\xff\t0.287682\n");
  CHECK(search({"x", "--context"}).out == "a \"%25%3A%09%0A\xff:1:x\n");
  CHECK(search({"--queries", dir.write("q", "q 1\tx")}).out ==
        "q%201 Q0 a%20\"%25:%09%0A\xff 1 0.287682 mrmpi\n");
  CHECK_THAT(search({"x", "--json", "--context"}).out,
             StartsWith("[{\"name\":\"a \\\"%:\\t\\n\uFFFD\",\"score\":0.287682") &&
                 EndsWith(R"("name_bytes":[97,32,34,37,58,9,10,255],)"
                          R"("lines":[{"number":1,"text":"x"}]}])"
                          "\n"));
  CHECK(search({"y", "--json"}).out == "[]\n");

  for (const char* redirection : {">/dev/full", ">&-"}) {
    const Result result =
        run({"sh", "-c", R"("$0" search "$1" x )"s + redirection, kMrmpiProgram, dir / "out"});
    CHECK(result.status == 1);
    CHECK_THAT(result.err, ContainsSubstring("standard output"));
  }
}

TEST_CASE_METHOD(Searched, "--context prints lines from the sources") {
  // The CRLF straddles two reads.
  dir.write("in/plain", "\xef\xbb\xbfx x\rno\n" + std::string(65'525, 'a') + "\r\n\nxy z");
  dir.write("in/wide", "\xff\xfe\xe9\0\n\0x\0"s);
  dir.write("member", "no\nx no no no\n");
  REQUIRE(run({"tar", "czf", dir / "in/t.tar.gz", "-C", dir.path(), "member"}).status == 0);
  index({"invertedindex"});
  const Arguments query = {"x* NOT (no AND é AND z)", "--context"};
  const std::string plain = "plain:1:x x\nplain:5:xy z\n";
  const std::string others = "wide:2:x\nt.tar.gz/member:2:x no no no\n";
  CHECK(search(query).out == plain + others);

  dir.write("in/plain", "x");
  const Result changed = search(query);
  CHECK(changed.status == 1);
  CHECK(changed.out == others);
  CHECK_THAT(changed.err, ContainsSubstring("plain has changed"));

  fs::rename(dir / "in", dir / "moved");
  refuses(query, 1, "give --sources");
  CHECK(search({"é", "--context", "--sources", dir / "moved"}).out == "wide:1:é\n");
}

TEST_CASE_METHOD(Searched, "results that can't answer say what to run") {
  dir.write("in/d.tsv", "1\tx\n");
  refuses({"x"}, 1, "there is no folder");
  index({"wordcount"});
  refuses({"x"}, 1, "not an index");
  index({"frequencyindex", "--reducers", "0"});
  refuses({"x"}, 1, "without --reducers 0");
  index({"frequencyindex", "--compress", "gzip"});
  refuses({"x"}, 1, "without --compress");
  index({"frequencyindex"});
  refuses({"x", "--context"}, 1, "run `mrmpi index` on its input");

  fs::remove(dir / "out/_meta/report.html");
  CHECK(names("x") == "1 ");
  fs::remove(dir / "out/_meta/documents");
  refuses({"x"}, 1, "documents is missing");
  fs::resize_file(dir / "out/part-r-00000", 2);
  refuses({"x"}, 1, "part-r-00000 is damaged");
  fs::remove(dir / "out/part-r-00000");
  refuses({"x"}, 1, "part-r-00000 is missing");
  fs::resize_file(dir / "out/_meta/result.json", 20);
  refuses({"x"}, 1, "result.json is damaged");
  fs::remove(dir / "out/_meta/result.json");
  refuses({"x"}, 1, "copy the whole result");
  fs::remove(dir / "out/_SUCCESS");
  refuses({"x"}, 1, "has no _SUCCESS");
}

TEST_CASE_METHOD(Searched, "an index without terms or documents finds nothing") {
  dir.write("in/empty", "");
  index({GENERATE("positionindex", "index")});
  CHECK(names("x x* \"x y\"").empty());
  CHECK(names("NOT x") == "empty ");
  for (const char* job : {"frequencyindex", "index"}) {
    index({job, "--documents", "lines"});
    CHECK(names("x* OR NOT x").empty());
  }
}

TEST_CASE_METHOD(Searched, "a long query reads more parts than can be open at once") {
  std::string words;
  for (int word = 0; word < 1000; ++word) words += "w" + std::to_string(word) + " ";
  dir.write("in/a", words);
  index({GENERATE("invertedindex", "index"), "--reducers", "100"});
  const Result result = run({"sh", "-c", "ulimit -n 32 && exec \"$@\"", "sh", kMrmpiProgram,
                             "search", dir / "out", words});
  INFO(result.err);
  CHECK(result.status == 0);
  CHECK(result.out.starts_with("a\t"));
}

}  // namespace
}  // namespace mrmpi::test
