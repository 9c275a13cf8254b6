#include "sources/block_reader.hpp"

#include <filesystem>
#include <fstream>

#include "input/packing.hpp"
#include "input/reading.hpp"
#include "support/catch.hpp"
#include "support/temp_dir.hpp"

namespace mrmpi::test {
namespace {

/// Records with their separators, by offset.
using Records = std::vector<std::pair<std::uint64_t, std::string>>;

void split_naively(std::string_view text, std::uint64_t offset, bool lines, Records& records) {
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool ends = lines ? text[at] == '\n' || (text[at] == '\r' && text.substr(at, 2) != "\r\n")
                            : kWhitespace.contains(text[at]);
    if (!ends && at + 1 < text.size()) continue;
    records.emplace_back(offset + start, text.substr(start, at + 1 - start));
    start = at + 1;
  }
}

RecordRules rules_for(bool lines, std::uint64_t limit_bytes, std::size_t block_bytes) {
  return {lines ? std::nullopt : std::optional(kWhitespace), limit_bytes, block_bytes};
}

Records read_ranges(BlockReader& reader, bool lines, const std::vector<std::uint64_t>& cuts) {
  Records records;
  for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
    reader.open(0, cuts[i], cuts[i + 1]);
    while (const auto block = reader.next()) {
      if (block->text.empty()) FAIL("an empty block");
      split_naively(block->text, block->offset, lines, records);
    }
  }
  return records;
}

TEST_CASE("ranges that tile a file see each record once, wherever cuts and blocks fall") {
  const bool lines = GENERATE(true, false);
  const unsigned seed = GENERATE(range(0U, 60U));
  const std::string bom(seed % 3 == 0 ? kUtf8Bom : "");
  const std::string text = random_text(seed % 41, seed, seed % 2 == 0 ? "a \r\n" : "abcdefg \r\n");
  Records expected;
  split_naively(text, bom.size(), lines, expected);

  const TempDir dir;
  const FileTable files =
      list_alone(inputs({seed % 5 == 0 ? dir.write("f.gz", compressed(bom + text, "gz"))
                                       : dir.write("f", bom + text)}));
  for (const std::size_t block_bytes : {1U, 2U, 3U, 7U, 64U}) {
    CAPTURE(lines, seed, block_bytes);
    BlockReader reader(files, rules_for(lines, 100, block_bytes), [] {});
    std::vector<std::uint64_t> every_byte;
    for (std::uint64_t cut = 0; cut <= bom.size() + text.size(); ++cut) {
      REQUIRE(read_ranges(reader, lines, {0, cut, kEndOfFile}) == expected);
      every_byte.push_back(cut);
    }
    REQUIRE(read_ranges(reader, lines, every_byte) == expected);
    // A reader that goes on from one range to the next still stops at that one's end.
    for (std::uint64_t cut = 2; cut <= bom.size() + text.size(); ++cut) {
      Records before = expected;
      std::erase_if(before, [&](const auto& record) { return record.first >= cut; });
      REQUIRE(read_ranges(reader, lines, {0, cut / 2, cut}) == before);
    }
  }
}

TEST_CASE("a CRLF across a cut or a buffer's end is one line end") {
  const TempDir dir;
  const FileTable files = list_alone(inputs({dir.write("f", "abc\r\ndef\r\n")}));
  BlockReader reader(files, rules_for(true, 100, 4), [] {});
  CHECK(read_ranges(reader, true, {0, 4, 10}) == Records{{0, "abc\r\n"}, {5, "def\r\n"}});
}

TEST_CASE("a BOM is no part of the first record, and offsets count it") {
  const TempDir dir;
  const FileTable files = list_alone(inputs({dir.write("f", "\xef\xbb\xbfid\ttext")}));
  BlockReader reader = line_reader(files);
  CHECK(read_ranges(reader, true, {0, kEndOfFile}) == Records{{3, "id\ttext"}});
}

TEST_CASE("opening a file again at a block's end gives the remaining records") {
  const TempDir dir;
  const std::string text = random_text(500, 1, "abc\r\n");
  const FileTable files = list_alone(inputs({dir.write("f.xz", compressed(text, "xz"))}));
  BlockReader reader(files, rules_for(true, 100, 16), [] {});
  std::string joined;
  for (reader.open(0, 0, kEndOfFile); const auto block = reader.next();) {
    joined += block->text;
    reader.open(0, block->offset + block->text.size(), kEndOfFile);
  }
  CHECK(joined == text);
}

TEST_CASE("a record as long as the limit is read, and one byte more is refused") {
  const bool lines = GENERATE(true, false);
  const std::string end = GENERATE("", "\n", "\r", "\r\n", "\r\nnext\n");
  const std::size_t block_bytes = GENERATE(1U, 5U, 11U, 4096U);
  CAPTURE(lines, end, block_bytes);
  const TempDir dir;
  const std::string fits = "ab\n" + std::string(10, 'x') + end;
  dir.write("fits", fits);
  dir.write("long", "ab\n" + std::string(11, 'x') + end);
  const FileTable files = list_alone(inputs({dir.path()}));
  BlockReader reader(files, rules_for(lines, 10, block_bytes), [] {});
  CHECK(read_text(reader, 0) == fits);
  CHECK_THROWS_WITH(read_text(reader, 1),
                    ContainsSubstring(dir / "long") && ContainsSubstring("offset 3") &&
                        ContainsSubstring("10 B") && ContainsSubstring("--memory"));
}

TEST_CASE("a huge line costs neither memory nor time") {
  const TempDir dir;
  std::filesystem::resize_file(dir.write("f", "first\n"), 100 * kGiB);
  const FileTable files = list_alone(inputs({dir / "f"}));
  BlockReader reader = line_reader(files);
  SECTION("its owner refuses it") {
    CHECK_THROWS_WITH(read_text(reader, 0), ContainsSubstring("line at offset 6"));
    CHECK(reader.text().bytes_read() < kMiB + 200 * kKiB);
  }
  SECTION("a range inside it owns nothing") {
    CHECK(read_text(reader, 0, 50 * kGiB, 50 * kGiB + 2 * kMiB).empty());
    CHECK(reader.text().bytes_read() < 2 * kMiB + 200);
  }
}

TEST_CASE("little is read past a range's end") {
  const TempDir dir;
  const FileTable files = list_alone(inputs({dir.write("f", random_text(kMiB, 2))}));
  const std::uint64_t size = GENERATE(1000U, 65536U, 300'000U);
  BlockReader reader = line_reader(files);
  read_text(reader, 0, 5000, 5000 + size);
  CHECK(reader.text().bytes_read() < size + 300);
}

TEST_CASE("a file is read to its listed size, and fails if it has shrunk") {
  const TempDir dir;
  const FileTable files = list_alone(inputs({dir.write("f", "one\ntwo\n")}));
  std::ofstream(dir / "f", std::ios::app) << "three\n";
  CHECK(read_texts(files) == Texts{{"f", "one\ntwo\n"}});
  std::filesystem::resize_file(dir / "f", 4);
  CHECK_THROWS_WITH(read_texts(files), ContainsSubstring(dir / "f shrank"));
}

}  // namespace
}  // namespace mrmpi::test
