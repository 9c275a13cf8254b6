#include "input/packing.hpp"
#include "support/catch.hpp"
#include "support/jobs.hpp"

namespace mrmpi::test {
namespace {

using namespace std::string_literals;
using Lines = std::vector<std::string>;

TEST_CASE("a job gives the same terms and offsets however its text is stored") {
  const std::string text = "\xef\xbb\xbfone two\r\né";
  const TempDir dir;
  dir.write("in/a", text);
  dir.write("in/b", "\xff\xfeo\0n\0e\0 \0t\0w\0o\0\r\0\n\0\xe9\0"s);
  Lines names = {"a", "b"};
  for (const std::string extension : {"bz2", "gz", "xz", "zst"}) {
    names.push_back("c." + extension);
    dir.write("in/" + names.back(), compressed(text, extension));
  }
  for (const std::string extension : {"tar", "tar.gz", "zip"}) {
    dir.write("in/d." + extension, archived({{"z", text}, {"y", text}}, extension));
  }
  // Postings go by name, whatever the order of the members.
  names.insert(names.end(),
               {"d.tar.gz/y", "d.tar.gz/z", "d.tar/y", "d.tar/z", "d.zip/y", "d.zip/z"});
  const auto line = [&](std::string term, const char* offset) {
    for (const std::string& name : names) term += (name == "a" ? "\t" : ",") + name + ":" + offset;
    return term;
  };

  const Result result = mrmpi(GENERATE(0, 3), {"invertedindex", dir / "in", dir / "out"});
  INFO(result.err);
  REQUIRE(result.status == 0);
  CHECK(sorted_lines(dir / "out") == Lines{line("one", "3"), line("two", "7"), line("é", "12")});
}

TEST_CASE("--encoding reaches the reader, and an unknown one is wrong usage") {
  const TempDir dir;
  const std::string input = dir.write("in", "caf\xe9 caf\xe9");
  const Result unknown = mrmpi(0, {"wordcount", "--encoding", "klingon", input, dir / "out"});
  CHECK(unknown.status == 2);
  CHECK_THAT(unknown.err, ContainsSubstring("--encoding klingon"));
  REQUIRE(mrmpi(0, {"wordcount", "--encoding", "latin1", input, dir / "out"}).status == 0);
  CHECK(sorted_lines(dir / "out") == Lines{"café\t2"});
}

TEST_CASE("damage that shows only late in a file fails the job once, without a result") {
  const TempDir dir;
  const std::string bytes = compressed(random_text(500'000, 1), "gz");
  dir.write("in/good.gz", bytes);
  dir.write("in/short.gz", bytes.substr(0, bytes.size() - 100));
  const Result result = mrmpi(2, {"wordcount", dir / "in", dir / "out"});
  CHECK(result.status == 1);
  CHECK_THAT(result.err, ContainsSubstring("short.gz is damaged"));
  CHECK(result.err.find("is damaged") == result.err.rfind("is damaged"));
  CHECK_FALSE(std::filesystem::exists(dir / "out/_SUCCESS"));
}

}  // namespace
}  // namespace mrmpi::test
