#include <sys/stat.h>

#include "base/utf8.hpp"
#include "generators.hpp"
#include "mrmpi/detail/error.hpp"
#include "support/temp_dir.hpp"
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

Strings stopwords_in(std::string_view bytes) {
  const TempDir folder;
  std::istringstream listed(read_stopwords(folder.write("stop.txt", bytes), kGiB));
  Strings words;
  for (std::string word; std::getline(listed, word);) words.push_back(word);
  return words;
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
      const LineCounts counts = count_lines(text.view());
      REQUIRE(std::cmp_equal(counts.line_feeds, std::ranges::count(text.view(), '\n')));
      REQUIRE(
          std::cmp_equal(lines.size() - counts.filled, std::ranges::count(lines, PaddedView())));
    }
  });
}

TEST_CASE("a pair of bytes is found across any two vectors or windows") {
  on_every_target([] {
    std::mt19937 random(1);
    const PaddedString padded(
        random_text(random, {"\r", "\n", ":", "::", "a", "some words"}, 40 * kWindowBytes));
    const PaddedView text = padded.view();
    OffsetBuffer buffer;
    std::vector<std::size_t> found;
    for (std::size_t start = 0; start < text.size(); start += kWindowBytes) {
      for (const std::uint32_t at : find_line_ends_and_pairs(text, start, ':', buffer))
        found.push_back(start + at);
    }
    std::vector<std::size_t> expected;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '\r' || text[at] == '\n' || text.substr(0, at + 1).ends_with("::"))
        expected.push_back(at);
    }
    CHECK(found == expected);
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
  const auto lines_read = [&](std::size_t bytes) {
    std::uint64_t lines = 0;
    const auto text = stream_of("a\n" + std::string(bytes, 'x') + "\r\nb");
    read_lines(
        *text, "f", [&](const SourceLine&) { return ++lines > 0; }, limit);
    return lines;
  };
  CHECK(lines_read(limit) == 3);
  CHECK_THROWS_WITH(lines_read(limit + 1), StartsWith("line 2 of f is over"));
  CHECK_THROWS_WITH(lines_read(5 * limit), StartsWith("line 2 of f is over"));
}

}  // namespace
}  // namespace mrmpi::test
