#include <sys/stat.h>

#include "base/utf8.hpp"
#include "generators.hpp"
#include "mrmpi/detail/error.hpp"
#include "support/temp_dir.hpp"
#include "text/csv.hpp"
#include "text/documents.hpp"
#include "text/lines.hpp"
#include "text/source_lines.hpp"
#include "text/stopwords.hpp"

namespace mrmpi::test {
namespace {

using namespace std::string_literals;

Strings plain_lines(std::string_view text) {
  Strings lines;
  while (!text.empty()) {
    text.remove_prefix(lines.emplace_back(text.substr(0, text.find_first_of("\r\n"))).size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
  return lines;
}

/// "id|text", or "skipped".
std::string parse(const DocumentRules& rules, std::string_view line) {
  const PaddedString padded(line);
  DocumentParser parser(rules);
  const std::optional<LineDocument> document = parser.parse(padded.view());
  return document ? std::string(document->id) + '|' + std::string(document->text) : "skipped";
}

Strings stopwords_in(std::string_view bytes) {
  const TempDir folder;
  std::istringstream listed(read_stopwords(folder.write("stop.txt", bytes), kGiB));
  Strings words;
  for (std::string word; std::getline(listed, word);) words.push_back(word);
  return words;
}

/// The cells under "genres", with the number of its lines for a faulty or unfinished row.
Strings genres_in(std::string_view table) {
  const Strings lines = plain_lines(table);
  CsvColumn column = CsvColumn::from_header(lines[0], "genres").value();
  Strings cells;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (const auto row = column.read(lines[i])) {
      cells.push_back(row->cell ? std::string(*row->cell) : std::to_string(row->lines));
    }
  }
  if (column.open_lines() > 0) cells.push_back(std::to_string(column.open_lines()));
  return cells;
}

TEST_CASE("lines end in LF, CRLF or CR") {
  on_every_target([] {
    std::mt19937 random(1);
    LineSplitter splitter;
    for (int round = 0; round < 300; ++round) {
      const PaddedString text(
          random_text(random, {"\r", "\n", "a", "\x8a\x8d"}, random_size(random)));
      const auto lines = splitter.split(text.view());
      REQUIRE(Strings(lines.begin(), lines.end()) == plain_lines(text.view()));
    }
  });
}

TEST_CASE("only ASCII whitespace is trimmed") {
  for (int code = 0; code < 256; ++code) {
    const auto byte = static_cast<char>(code);
    const PaddedString text(std::string{byte, 'a', byte});
    CHECK(trim(text.view()).size() == (kWhitespace.contains(byte) ? 1 : 3));
    CHECK(is_blank(text.view().substr(2)) == kWhitespace.contains(byte));
  }
}

TEST_CASE("clean UTF-8 is valid and has no NUL") {
  const std::string prefix(GENERATE(0, 100), 'a');
  CHECK(is_clean_utf8(prefix));
  CHECK(is_clean_utf8(prefix + "é中😀"));
  for (const std::string& bad : {"\0"s, "\xe9"s, "\xc0\x80"s, "\xed\xa0\x80"s, "\xe4\xb8"s}) {
    CHECK_FALSE(is_clean_utf8(prefix + bad));
  }
}

TEST_CASE("a line document is an id, a tab and text") {
  const DocumentRules rules{.documents = "lines"};
  CHECK(parse(rules, " 7 \t a\tb") == "7| a\tb");
  CHECK(parse(rules, "7\t") == "7|");
  CHECK(parse(rules, "no tab") == "skipped");
  CHECK(parse(rules, " \tno id") == "skipped");
  CHECK(parse({.documents = "lines", .id_field = ""}, "a\tb") == "|a\tb");
  CHECK_THROWS_AS(parse({.documents = "xml"}, ""), UsageError);
}

TEST_CASE("a JSON document has a string or integer id, and string text") {
  const DocumentRules rules{.documents = "jsonl"};
  CHECK(parse(rules, R"( {"text": "a\n\u00e9", "\u0069d": "x y"} )") == "x y|a\né");
  CHECK(parse(rules, R"({"id": -12 , "text": ""})") == "-12|");
  CHECK(parse(rules, R"({"id":123456789012345678901234,"text":"a"})") ==
        "123456789012345678901234|a");
  CHECK(parse(rules, R"({"id":1,"text":"a","x":[{"id":2,"text":"b"},null,true,1.5,[]]})") == "1|a");
  CHECK(parse({"jsonl", "url", "body"}, R"({"url":"u","body":"b","id":1})") == "u|b");
  CHECK(parse({"jsonl", "", "text"}, R"({"":"u","text":"b"})") == "|b");
}

TEST_CASE("a JSON line that is faulty anywhere is skipped") {
  const std::string whole = R"({"id":1,"text":"a")";
  const std::string line = GENERATE_COPY(
      as<std::string>{}, "", "7", "[]", "{}", R"({"id":1})", R"({"text":"a"})",
      R"({"id":1.5,"text":"a"})", R"({"id":"","text":"a"})", R"({"id":null,"text":"a"})",
      R"({"id":1,"text":2})", R"({"id":01,"text":"a"})", whole, whole + ",}", whole + "}}",
      whole + "}{}", whole + R"(,"x":nul})", whole + ",\"x\":null\v}", whole + R"(,"x":[1,]})",
      whole + R"(,"x":"\q"})", whole + ",\"x\":\"\xe9\"}",
      whole + ",\"x\":" + std::string(100000, '[') + std::string(100000, ']') + "}");
  INFO(printable(line, 60));
  CHECK(parse({.documents = "jsonl"}, line) == "skipped");
}

TEST_CASE("a table's header is known by its column") {
  CHECK(CsvColumn::has_header("Films;;\r\nid;title; \"Genres\" \r\n", "genres"));
  CHECK_FALSE(CsvColumn::has_header("Genres,,\nid,subgenres\n", "genres"));
}

TEST_CASE("a column is read back from any quoted table") {
  std::mt19937 random(1);
  const std::string separator = GENERATE(",", ";", "\t");
  const auto quoted = [](const std::string& cell) {
    std::string text = "\"";
    for (const char byte : cell) text.append(byte == '"' ? 2 : 1, byte);
    return text + '"';
  };
  const auto other = [&] {
    return quoted(random_text(random, {"\"", ",", ";", "\n", "a"}, random() % 5));
  };
  std::string table = "id" + separator + "genres" + separator + "title\n";
  Strings cells;
  for (int row = 0; row < 500; ++row) {
    cells.push_back(random_text(random, {"\"", ",", ";", "\t", "a", " "}, random() % 5));
    for (const std::string& part : {other(), separator, quoted(cells.back()), separator, other()})
      table += part;
    table += '\n';
  }
  CHECK(genres_in(table) == cells);
}

TEST_CASE("a faulty row accounts for all of its lines") {
  CHECK(genres_in("t,genres\n5\" Disk,A\n\"Cats\" live,B,,\n \"x, y\",C") ==
        Strings{"A", "B", "C"});
  CHECK(genres_in("t,genres\nshort\nx, y,A\nx,\"A\nB\"\nx,C") == Strings{"1", "1", "2", "C"});
  CHECK(genres_in("t,genres\n\"stray,A\nx,B\n\"y\",C\nz,D\n\"open,E\nx,F") ==
        Strings{"3", "D", "2"});
}

TEST_CASE("stop words are read as editors save them") {
  CHECK(stopwords_in("\xef\xbb\xbfthe \r\n\r\n\tété\rof and") ==
        Strings{"the", "été", "of", "and"});
  CHECK(stopwords_in("\xff\xfe\xe9\0\r\0\n\0o\0"s) == Strings{"é", "o"});
  CHECK(stopwords_in("\xfe\xff\0\xe9\0\n\0o"s) == Strings{"é", "o"});
  CHECK(stopwords_in("# a list\nme   | object\n#include\n") == Strings{"me", "#include"});
  CHECK(stopwords_in("").empty());
}

TEST_CASE("english names a list of stop words") {
  CHECK_THAT(read_stopwords("english", kGiB), ContainsSubstring("\nthe\n"));
  CHECK_THROWS_WITH(read_stopwords("klingon", kGiB), ContainsSubstring("built-in list is english"));
}

TEST_CASE("a stop-word file that can't be read is named") {
  CHECK_THROWS_WITH(stopwords_in("a\ncaf\xe9\n"),
                    StartsWith("line 2 of") && ContainsSubstring("stop.txt"));
  CHECK_THROWS_WITH(stopwords_in("a\0\n\0"s), ContainsSubstring("as UTF-8"));
  const TempDir folder;
  CHECK_THROWS_WITH(read_stopwords(folder / "absent", kGiB), ContainsSubstring("absent"));
  CHECK_THROWS_WITH(read_stopwords(folder.path(), kGiB), ContainsSubstring("regular file"));
}

TEST_CASE("a named pipe of stop words is refused without waiting") {
  const TempDir folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  CHECK_THROWS_WITH(read_stopwords(folder / "pipe", kGiB), ContainsSubstring("regular file"));
}

TEST_CASE("read_lines names a line that is past its limit") {
  const std::size_t limit = GENERATE(10U, 65'533U, 200'000U);
  const auto count_lines = [&](std::size_t bytes) {
    std::uint64_t lines = 0;
    const auto text = stream_of("a\n" + std::string(bytes, 'x') + "\r\nb");
    read_lines(
        *text, "f", [&](const SourceLine&) { return ++lines > 0; }, limit);
    return lines;
  };
  CHECK(count_lines(limit) == 3);
  CHECK_THROWS_WITH(count_lines(limit + 1), StartsWith("line 2 of f is over"));
  CHECK_THROWS_WITH(count_lines(5 * limit), StartsWith("line 2 of f is over"));
}

}  // namespace
}  // namespace mrmpi::test
