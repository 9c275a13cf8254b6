#include <filesystem>

#include "search/searched.hpp"

namespace mrmpi::test {
namespace {

TEST_CASE_METHOD(Searched, "signs and curly quotes mean what they do to Lucene") {
  dir.write("in/a", "blue whales swim");
  dir.write("in/b", "swim with whales");
  dir.write("in/c", "blue ships at 12:30");
  index({"index", "--stopwords", "english"});
  CHECK(names("whales -blue") == "b ");
  CHECK(names("+blue ships") == "c a ");
  CHECK(names("+blue +swim") == "a ");
  CHECK(names("+the ships") == "c ");
  CHECK(names("+(ships swim) -\"whales swim\"") == "c b ");
  CHECK(names("swim AND -blue") == "b ");
  CHECK(names("(whales -blue) OR ships") == "c b ");
  CHECK(names("“whales swim”") == "a ");
  CHECK(names("ships\u00a0AND\u00a0blue") == "c ");
  CHECK(names("ships? - 12:30 http://x std::y") == "c ");
  CHECK(names("\\-ships \"title:ships~\" ships\\^") == "c ");
  refuses({"swim", "-blue"}, 2, "put -- before");
  for (const char* query : {"whale~", "\"a b\"~3", "a^2", "\"a b\"^2", "title:whale",
                            "title:\"a b\"", "wh?le", "wh*le", "*ale", "[a TO c]", "/wh.le/",
                            "a && b", "(a)&&(b)", "[ a TO b ]", "_id:1", "a || b", "a !b"}) {
    refuses({query}, 2, "there is no ");
  }
  refuses({"a OR -b"}, 2, "add parentheses");
}

TEST_CASE_METHOD(Searched, "a plain word finds what a reader would call that word, on any index") {
  dir.write("in/a", "A WHALE hit the ship.");
  dir.write("in/b", "We saw a whale. Don't go -> on");
  dir.write("in/c", "“Whale—ho!” ten\u00a0miles, don’t");
  dir.write("in/d", "narwhale whaler, don");
  const Arguments job =
      GENERATE(Arguments{"invertedindex"}, Arguments{"positionindex"}, Arguments{"index"},
               Arguments{"frequencyindex", "--documents", "files"},
               Arguments{"index", "--tokens", "whitespace", "--case", "keep"});
  CAPTURE(job);
  index(job);
  CHECK(sorted_names("whale") == "abc");
  CHECK(sorted_names("Whale, AND NOT ship") == "bc");
  CHECK(sorted_names("miles") == "c");
  CHECK(sorted_names("don't") + sorted_names("don’t") == "bcbc");
  CHECK(sorted_names("WHAL*") == "abcd");
  CHECK(search({"ship", "--width", "2"}).out.starts_with("a:1:e ship"));
  if (job[0].starts_with("pos") || job[0] == "index")
    CHECK(sorted_names("\"a whale\" \"miles don't\"") == "abc");
  if (job[0] != "invertedindex") return;
  CHECK(sorted_names("\"whale.\"") == "b");
  CHECK(sorted_names("\"whale\"").empty());
  CHECK(sorted_names("(->)") == "b");
}

TEST_CASE_METHOD(Searched, "a prefix gets its language's rules, and a stem isn't stemmed again") {
  dir.write("in/a", "l'avion");
  index({"index", "--stem", "french"});
  CHECK(names("L'avi*") == "a ");
  dir.write("in/a", "universe");
  dir.write("in/b", "UNIVERSES!");
  dir.write("in/c", "univer");
  index({"invertedindex", "--stem", "english"});
  CHECK(sorted_names("universes") == "ab");
}

TEST_CASE_METHOD(Searched, "--k1 and --b are BM25's") {
  dir.write("in/d.tsv", "a\tx x y y\nb\tx\nc\ty\n");
  index({"index"});
  // ln(1 + 1.5 / 2.5) times 2 * 3 / (2 + 2 * (0.5 + 0.5 * 2)), and 3 / (1 + 2 * (0.5 + 0.5 / 2))
  CHECK(search({"x", "--k1", "2", "--b", "0.5"}).out == "a\t0.564004\nb\t0.564004\n");
  CHECK(search({"x", "--k1", "0"}).out == "a\t0.470004\nb\t0.470004\n");
  CHECK(names("x") == "b a ");
  refuses({"x", "--b", "1.1"}, 2, "from 0 to 1");
  refuses({"x", "--k1", "nan"}, 2, "from 0 to 100");
}

TEST_CASE_METHOD(Searched, "--context shows phrases, within fields and across lines") {
  dir.write("in/d.jsonl",
            R"({"id":"a","title":"Big red","text":"fox\nred fox\tétés and red\r\nfox; red"})");
  index(GENERATE(Arguments{"index"}, Arguments{"index", "--store"}));
  CHECK(search({"\"red fox\"", "--context"}).out == "a:3:red fox\tétés and red\na:4:fox; red\n");
  CHECK(search({"\"red fox\" big", "--width", "3"}).out ==
        "a:1:Big re\na:3:ox red fox ét\na:3:nd red fox; r\n");
  CHECK(search({"été*", "--width", "0"}).out == "a:3:étés\n");
  refuses({"fox", "--width", "1001"}, 2, "1000 at most");
}

TEST_CASE_METHOD(Searched, "an empty title is no line, and show takes a stray % as it is") {
  dir.write("in/d.jsonl", R"({"id":"100%re","title":"","text":"whale"})");
  index(GENERATE(Arguments{"index"}, Arguments{"index", "--store"}));
  CHECK(search({"whale", "--context"}).out == "100%25re:1:whale\n");
  CHECK(mrmpi(0, {"show", dir / "out", "100%re", "100%25re"}).out == "whale\nwhale\n");
  CHECK(mrmpi(0, {"show", dir / "out", "100%sure"}).status == 1);
}

TEST_CASE_METHOD(Searched, "a document's control bytes don't reach a terminal") {
  const std::string text = "hit \x1b[2J \xc2\x9b \x7f \x9b";
  dir.write("in/a\xc2\x9b", text);
  index({"index", "--tokens", "whitespace"});
  const std::string shown = R"(hit \x1b[2J \xc2\x9b \x7f \x9b)";
  CHECK(search({"hit", "--context"}).out == "a\\xc2\\x9b:1:" + shown + '\n');
  CHECK(mrmpi(0, {"show", dir / "out", "a\xc2\x9b"}).out == text + '\n');
  for (const std::string tool :
       {"show out a\xc2\x9b", "cat out", "search out hit", "search out hit --context --json"}) {
    const std::string seen =
        run({"env", "-C", dir.path(), "script", "-qec", kMrmpiProgram + (' ' + tool), "/dev/null"})
            .out;
    CAPTURE(tool, seen);
    CHECK(seen.find("\\x9b") != seen.npos);
    CHECK(seen.find_first_of("\x1b\x9b\x7f") == seen.npos);
  }
}

TEST_CASE_METHOD(Searched, "a large text index is converted once, for as long as it lasts") {
  namespace fs = std::filesystem;
  std::string words;
  for (int word = 0; word < 200'000; ++word) words += "W" + std::to_string(word) + ". ";
  dir.write("in/a", words);
  index({"invertedindex"});
  fs::permissions(dir / "out/part-r-00000", fs::perms::owner_all);
  const std::string kept = dir / "out/_meta/search-postings.idx";
  CHECK(names("w77") == "a ");
  CHECK((fs::status(kept).permissions() & ~fs::perms::owner_all) == fs::perms::none);
  const auto made = fs::last_write_time(kept);
  CHECK(names("w78") == "a ");
  CHECK(fs::last_write_time(kept) == made);

  dir.write("out/_meta/search-postings.idx",
            std::string(fs::file_size(kept) / 2, 'x') +
                dir.read("out/_meta/search-postings.idx").substr(fs::file_size(kept) / 2));
  refuses({"w1*"}, 1, "delete it");
  fs::resize_file(kept, 1000);
  CHECK(names("w79") == "a ");
  std::string part = dir.read("out/part-r-00000");
  part[5] ^= 1;
  dir.write("out/part-r-00000", part);
  refuses({"w77"}, 1, "part-r-00000 is damaged");
  dir.write("in/a", "w1");
  index({"invertedindex"});
  CHECK_FALSE(fs::exists(kept));
  CHECK_FALSE(fs::exists(dir / "out/_meta/search-spellings.idx"));
}

}  // namespace
}  // namespace mrmpi::test
