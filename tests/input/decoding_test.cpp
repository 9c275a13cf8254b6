#include "files/compress.hpp"
#include "files/transcode.hpp"
#include "input/packing.hpp"
#include "input/reading.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

namespace mrmpi::test {
namespace {

using namespace std::string_literals;

#define EACH_COMPRESSION GENERATE("gz"s, "bz2"s, "xz"s, "zst"s)

/// The text of `bytes` as a file of that name, or "refused" if an Error names the file.
std::string outcome(const TempDir& dir, const std::string& name, const std::string& bytes) {
  try {
    return read_texts(dir.write(name, bytes)).at(name);
  } catch (const Error& error) {
    return std::string(error.what()).find(name) != std::string::npos ? "refused" : error.what();
  }
}

TEST_CASE("every stream of a compressed file is read") {
  const std::string extension = EACH_COMPRESSION;
  const std::string first = random_text(300'000, 1);
  const std::string bytes =
      compressed(first, extension) + compressed("", extension) + compressed("last", extension);
  const TempDir dir;
  CHECK((outcome(dir, "f." + extension, bytes) == first + "last"));
  CHECK((outcome(dir, "f." + extension, bytes + std::string(512, '\0')) == first + "last"));
  CHECK(outcome(dir, "f." + extension, bytes + "appended text") == "refused");
}

TEST_CASE("a gzip header or trailer may straddle the decoder's reads") {
  std::string member = compressed("some text\n", "gz");
  member[3] = 4 | 8 | 16;  // An extra field, a name and a comment follow the fixed header.
  member.insert(10, "\3\0xyzname\0comment\0"s);
  const TempDir dir;
  for (std::size_t padding = 4096 - 2 * member.size(); padding <= 4096; ++padding) {
    const std::string bytes = (member + std::string(padding, '\0')).append(member).append(member);
    REQUIRE(outcome(dir, "f.gz", bytes) == "some text\nsome text\nsome text\n");
  }
}

TEST_CASE("truncation and flipped bits never give wrong text") {
  const std::string extension = EACH_COMPRESSION;
  const std::string name = "f." + extension;
  const std::string text = random_text(600, 2);
  const std::string bytes = compressed(text, extension);
  const TempDir dir;
  for (std::size_t at = 1; at < bytes.size(); ++at) {
    CAPTURE(extension, at);
    REQUIRE(outcome(dir, name, bytes.substr(0, at)) == "refused");
    std::string flipped = bytes;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 8));
    // Some bits, such as those of gzip's time stamp, say nothing about the text.
    const std::string result = outcome(dir, name, flipped);
    if (result != text) REQUIRE(result == "refused");
  }
}

TEST_CASE("an empty file is fine whatever its name") {
  const TempDir dir;
  CHECK(outcome(dir, GENERATE("f.gz", "f.xz", "f.tar", "f.tgz", "f.zip", "f.lz4"), "").empty());
}

TEST_CASE("text that starts a little like a signature is text") {
  const TempDir dir;
  const std::string gzip = compressed("text", "gz");
  const auto listing = [&](const std::string& name, const std::string& bytes) {
    return list_alone(inputs({dir.write(name, bytes)}));
  };
  CHECK(outcome(dir, "f.GZ", gzip) == "text");
  CHECK_THROWS_WITH(listing("f.gz", compressed(gzip, "gz")), ContainsSubstring("holds gzip data"));
  CHECK_THROWS_WITH(listing("f", "\x04\x22\x4d\x18..."), ContainsSubstring("f is lz4 data"));
  for (const char* text : {"BZh is a word", "BZh9 too", "PK dick", "PAR1 gene", "7z tool"}) {
    CHECK(outcome(dir, "f.txt", text) == text);
  }
}

TEST_CASE("a window over half of --memory is refused, with a size that will do") {
  std::string zstd = "\x28\xb5\x2f\xfd\0\x78"s;  // a 32 MiB window
  zstd += "\x21\0\0text"s;                       // the last block: four bytes, stored
  const std::string xz = write_archive({{"f", "text"}}, "raw", "xz", "compression-level=8");
  const TempDir dir;
  InputOptions options =
      inputs({GENERATE(true, false) ? dir.write("f.zst", zstd) : dir.write("f.xz", xz)});
  std::string message;
  try {
    list_alone(options);
  } catch (const Error& error) {
    message = error.what();
  }
  REQUIRE_THAT(message, ContainsSubstring(options.paths[0]) && ContainsSubstring("give --memory "));
  options.memory_bytes = std::stoul(message.substr(message.rfind("--memory") + 9)) * kMiB;
  CHECK(read_texts(options).begin()->second == "text");
  CHECK(list_alone(options).memory_bytes() > 32 * kMiB);
}

TEST_CASE("a BOM tells UTF-16 and UTF-32, whatever --encoding says") {
  const std::string bytes =
      GENERATE("\xff\xfe\x0a\x01\n\0\x3d\xd8\x00\xde"s,  //
               "\xfe\xff\x01\x0a\0\n\xd8\x3d\xde\x00"s,
               "\xff\xfe\0\0\x0a\x01\0\0\n\0\0\0\x00\xf6\x01\0"s, "\xef\xbb\xbfĊ\n😀"s);
  const TempDir dir;
  InputOptions options = inputs(
      {GENERATE(true, false) ? dir.write("f", bytes) : dir.write("f.gz", compressed(bytes, "gz"))});
  options.encoding = GENERATE("", "latin1");
  const FileTable files = list_alone(options);
  BlockReader reader = line_reader(files);
  CHECK(read_text(reader, 0) == "Ċ\n😀");
  CHECK(read_text(reader, 0, 6) == "😀");
}

TEST_CASE("characters may straddle the transcoder's reads") {
  std::string gbk = "a";
  std::string utf8 = "a";
  for (int i = 0; i < 50'000; ++i) {
    gbk += "\xb2\xdc\xb2\xd9";
    utf8 += "曹操";
  }
  const auto text = transcode(stream_of(gbk), Charset::named, "GBK", "f");
  std::string joined;
  for (std::size_t size = 1; joined.size() < utf8.size(); size += size / 8 + 1) {
    joined += text->take(size);
  }
  CHECK((joined == utf8));
}

TEST_CASE("bytes that don't fit are kept in UTF-8, and refused in a named encoding") {
  const TempDir dir;
  const std::string text = std::string(9000, '\n') + "Am\xe9 lie";
  InputOptions options = inputs({dir.write("f", text)});
  CHECK(read_texts(options).at("f") == text);
  options.encoding = "ISO-8859-1";
  CHECK_THAT(read_texts(options).at("f"), EndsWith("\nAmé lie"));
  options.encoding = "EUC-KR";
  CHECK_THROWS_WITH(read_texts(options), ContainsSubstring("f isn't valid EUC-KR at byte 9002"));
  CHECK(outcome(dir, "odd", "\xff\xfex\0y"s) == "refused");
}

TEST_CASE("--encoding takes ICU's names") {
  CHECK(checked_encoding("utf8").empty());
  CHECK(checked_encoding("cp1251") == "cp1251");
  CHECK_THROWS_AS(checked_encoding("klingon"), UsageError);
  CHECK_THROWS_WITH(checked_encoding("klingon"), ContainsSubstring("--encoding klingon"));
}

class StringSink final : public ByteSink {
 public:
  explicit StringSink(std::string& finished) : finished_(finished) {}
  void write(std::string_view bytes) override { bytes_ += bytes; }
  void finish() override { finished_ = bytes_; }

 private:
  std::string& finished_;
  std::string bytes_;
};

TEST_CASE("compressed output reads back, and carries a checksum") {
  const bool gzip = GENERATE(true, false);
  const std::string text = random_text(GENERATE(0U, 10U, 2'000'000U), 3);
  std::string bytes;
  const auto sink =
      compress_into(std::make_unique<StringSink>(bytes), gzip ? Codec::gzip : Codec::zstd);
  for (std::size_t at = 0, size = 0; at < text.size(); at += size, size += size + 1) {
    sink->write(std::string_view(text).substr(at, size));
  }
  sink->finish();

  const TempDir dir;
  const std::string name = gzip ? "f.gz" : "f.zst";
  CHECK((outcome(dir, name, bytes) == text));
  if (gzip) CHECK((run({"gzip", "-dc", dir / name}).out == text));
  bytes[bytes.size() - (gzip ? 5 : 1)] ^= 1;
  CHECK_THROWS_WITH(read_texts(dir.write(name, bytes)), ContainsSubstring("checksum is wrong"));
}

TEST_CASE("a compressed stream may hold over 4 GiB", "[.large]") {
  const bool gzip = GENERATE(true, false);
  std::string bytes;
  const auto sink =
      compress_into(std::make_unique<StringSink>(bytes), gzip ? Codec::gzip : Codec::zstd);
  const std::string blank_lines(kMiB, '\n');
  for (int i = 0; i < 5 * 1024; ++i) sink->write(blank_lines);
  sink->write("last");
  sink->finish();

  const TempDir dir;
  const FileTable files = list_alone(inputs({dir.write(gzip ? "f.gz" : "f.zst", bytes)}));
  BlockReader reader = line_reader(files);
  CHECK(read_text(reader, 0, 5 * kGiB - 1) == "\nlast");
}

}  // namespace
}  // namespace mrmpi::test
