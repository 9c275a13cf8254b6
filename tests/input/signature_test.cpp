#include <boost/algorithm/string/replace.hpp>

#include "packing.hpp"
#include "reading.hpp"
#include "support/catch.hpp"
#include "support/temp_dir.hpp"

namespace mrmpi::test {
namespace {

using namespace std::string_literals;

TEST_CASE("compression is known by its signature, whatever the name") {
  const TempDir dir;
  const std::string text = random_text(300'000, 1);
  const std::string packing = GENERATE("gz", "bz2", "xz", "zst", "Z", "none");
  const std::string bytes = packing == "Z"      ? write_archive({{"text", text}}, "raw", "compress")
                            : packing == "none" ? text
                                                : compressed(text, packing);
  for (const std::string name : {"plain", "a.txt", "a.gz", "a.0z", "a.Z"}) {
    CHECK(read_texts(dir.write(name, bytes)) == Texts{{name, text}});
  }
}

TEST_CASE("a tar is known by its signature, and its members by theirs") {
  const TempDir dir;
  const std::string bytes =
      archived({{"in.tar.gz", "red"}, {"b", compressed("fox", "xz")}}, "tar.gz");
  CHECK(read_texts(dir.write("in.gz", bytes)) ==
        Texts{{"in.gz/in.tar.gz", "red"}, {"in.gz/b", "fox"}});
  CHECK(read_texts(dir.write("a.tar.Z", write_archive({{"b", "fox"}}, "ustar", "compress"))) ==
        Texts{{"a.tar.Z/b", "fox"}});
}

TEST_CASE("a file that can't be read is refused for what it is") {
  const auto [name, bytes, message] = GENERATE(table<std::string, std::string, std::string>({
      {"part-00000", "SEQ\6\x19org.apache.hadoop.io.Text", "SequenceFile"},
      {"a.gz", compressed("Obj\1\4", "gz"), "Avro"},
      {"paper", "%PDF-1.7\n", "PDF"},
      {"a.zst", "\x28\xb5\x2f\xfd\x21\x07\x03\x19\0\0abc"s, "needs a dictionary"},
      {"a.docx", archived({{"word/document.xml", "a"}}, "zip"), ".docx"},
      {"a.jsonl.gz", "<!DOCTYPE html><title>404</title>", "isn't .gz data"},
      {"a.gz", "\x1f\x8c\x08\0\0"s, "isn't .gz data"},
      {"a.Z", "\x1f\x9d\x90\xff\xff\xff\xff", "damaged"},
  }));
  const TempDir dir;
  CHECK_THROWS_WITH(read_texts(dir.write(name, bytes)),
                    ContainsSubstring(name) && ContainsSubstring(message));
}

TEST_CASE("a zip's names are decoded before they are parted into folders") {
  // The second byte of 表 in Shift-JIS, and of 淺 in GBK, is a backslash.
  const auto [stored, encoding, name] = GENERATE(table<std::string, std::string, std::string>({
      {"d\\\x95\\.txt", "Shift_JIS", "d/表.txt"},
      {"d\\\x9c\\_.txt", "GBK", "d/淺_.txt"},
      {"d\\\x95\\.txt", "", "d/ò\\.txt"},
      {"d\\caf\x82.txt", "", "d/café.txt"},
  }));
  const std::string stand_in(stored.size(), '#');
  std::string zip = boost::replace_all_copy(archived({{stand_in, "red"}}, "zip"), stand_in, stored);
  zip[zip.find("PK\1\2") + 5] = 0;  // made on DOS
  const TempDir dir;
  InputOptions options = inputs({dir.write("a.zip", zip)});
  options.encoding = encoding;
  CHECK(read_texts(options) == Texts{{"a.zip/" + name, "red"}});
}

}  // namespace
}  // namespace mrmpi::test
