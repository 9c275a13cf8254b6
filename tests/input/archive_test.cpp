#include <filesystem>

#include "files/reopener.hpp"
#include "input/packing.hpp"
#include "input/reading.hpp"
#include "support/catch.hpp"
#include "support/temp_dir.hpp"

namespace mrmpi::test {
namespace {

using namespace std::string_literals;
using Type = Packed::Type;

/// An archive on disk, whose members it names without the archive's own name.
struct Archive {
  Archive(const std::string& extension, const std::vector<Packed>& members)
      : name("a." + extension), options(inputs({dir.write(name, archived(members, extension))})) {}

  [[nodiscard]] Texts texts() const {
    Texts members;
    for (const auto& [member, text] : read_texts(options)) {
      CHECK_THAT(member, StartsWith(name + "/"));
      members[member.substr(name.size() + 1)] = text;
    }
    return members;
  }

  TempDir dir;
  std::string name;
  InputOptions options;
};

#define EACH_ARCHIVE GENERATE("tar"s, "tar.gz"s, "zip"s)

TEST_CASE("an archive is a folder") {
  const std::string large = random_text(400'000, 1);
  const std::string long_name = std::string(150, 'n') + "/Žluť\xff.txt";
  const Archive archive(GENERATE("tar", "tar.gz", "tar.bz2", "tar.xz", "tar.zst", "zip"),
                        {{"z", "last by name"},
                         {"sub", "", Type::folder},
                         {"sub/large", large},
                         {"./empty.gz"},
                         {"b.txt.gz", compressed("inner", "gz")},
                         {"wide", "\xff\xfex\0"s},
                         {long_name, "long"}});
  CHECK((archive.texts() == Texts{{"z", "last by name"},
                                  {"sub/large", large},
                                  {"empty.gz", ""},
                                  {"b.txt.gz", "inner"},
                                  {"wide", "x"},
                                  {long_name, "long"}}));
  const FileTable files = list_alone(archive.options);
  CHECK(files[0].name == archive.name + "/z");
  CHECK(files.by_name_rank(5).index == 0);
  CHECK(files.path(3) == archive.options.paths[0]);
  CHECK_FALSE(files.workload(0).follows_previous);
  CHECK(files.workload(1).follows_previous == archive.name.starts_with("a.tar."));
  CHECK(files.workload(1).cuttable == (archive.name == "a.tar"));
  BlockReader reader = line_reader(files);
  const std::string second_half = read_text(reader, 1, 200'000);
  CHECK((read_text(reader, 1, 0, 200'000) + second_half == large));
}

TEST_CASE("other spellings of archives are read") {
  const TempDir dir;
  const std::vector<Packed> members = {{"m", "text"}};
  dir.write("a.TGZ", archived(members, "tar.gz"));
  dir.write("b.tar", write_archive(members, "v7tar"));
  dir.write("c.tar", write_archive(members, "gnutar") + archived({{"n", "more"}}, "tar"));
  dir.write("d.zip", write_archive(members, "zip", nullptr, "zip64,compression=store"));
  dir.write("e.zip", archived({}, "zip"));
  dir.write("f.tar", archived({}, "tar"));
  CHECK(read_texts(dir.path()) == Texts{{"a.TGZ/m", "text"},
                                        {"b.tar/m", "text"},
                                        {"c.tar/m", "text"},
                                        {"c.tar/n", "more"},
                                        {"d.zip/m", "text"}});
}

TEST_CASE("of members with one name the last stands, and names stay inside the archive") {
  const Archive archive(EACH_ARCHIVE, {{"m", "old"}, {"./m", "new"}, {"/r", "1"}, {"../u", "2"}});
  CHECK(archive.texts() == Texts{{"m", "new"}, {"r", "1"}, {"u", "2"}});
}

TEST_CASE("hidden and excluded members are left out, and needn't be readable") {
  Archive archive(EACH_ARCHIVE, {{"keep", "1"},
                                 {"__MACOSX/a", "2"},
                                 {"__MACOSX/b", "3"},
                                 {"sub/bad.gz", "\xff not gzip"},
                                 {"sub/inner.zip", archived({{"m", "4"}}, "zip")}});
  archive.options.exclude = {"*.gz"};
  CHECK_THROWS_WITH(archive.texts(), ContainsSubstring("inner.zip is an archive inside"));
  archive.options.exclude = {"*.zip"};
  CHECK_THROWS_WITH(archive.texts(), ContainsSubstring("sub/bad.gz"));
  archive.options.exclude = {"sub"};
  CHECK(archive.texts() == Texts{{"keep", "1"}});
  CHECK(list_alone(archive.options).hidden_count() == 1);
  archive.options.hidden = true;
  CHECK(archive.texts().size() == 3);
}

TEST_CASE("links in an archive are followed, except into their own ancestors") {
  const Archive archive(EACH_ARCHIVE, {{"early", "dir/file", Type::symbolic_link},
                                       {"dir/file", "text"},
                                       {"dir/up", "..", Type::symbolic_link},
                                       {"alias", "dir", Type::symbolic_link},
                                       {".blob", compressed("zipped", "gz")},
                                       {"blob.gz", "alias/../.blob", Type::symbolic_link}});
  CHECK(archive.texts() == Texts{{"early", "text"},
                                 {"dir/file", "text"},
                                 {"alias/file", "text"},
                                 {"blob.gz", "zipped"}});
  for (const char* target : {"missing", "../outside", "/absolute", "link"}) {
    CHECK_THROWS_WITH(Archive("tar", {{"link", target, Type::symbolic_link}}).texts(),
                      ContainsSubstring("a.tar/link is a link to something"));
  }
}

TEST_CASE("a hard link keeps the text that its target had, and a pipe is refused") {
  const std::string large = random_text(300'000, 2);
  const Archive archive("tar.gz", {{"m", large},
                                   {"link", "m", Type::hard_link},
                                   {"m", "new"},
                                   {"again", "link", Type::hard_link}});
  CHECK((archive.texts() == Texts{{"link", large}, {"again", large}, {"m", "new"}}));
  CHECK_THROWS_WITH(Archive("tar", {{"p", "", Type::pipe}}).texts(),
                    ContainsSubstring("p is a pipe"));
}

TEST_CASE("reading every member costs one pass") {
  std::vector<Packed> members;
  for (unsigned i = 0; i < 300; ++i) {
    members.push_back({std::to_string(i), random_text(2000, i)});
    members.push_back({"link" + std::to_string(i), std::to_string(i / 50), Type::symbolic_link});
  }
  const Archive archive(EACH_ARCHIVE, members);
  const FileTable files = list_alone(archive.options);
  BlockReader reader = line_reader(files);
  for (std::uint32_t index = 0; index < 600; ++index) {
    REQUIRE(read_text(reader, index).size() == 2000);
  }
  CHECK(reader.text().bytes_read() < 2 * std::filesystem::file_size(archive.options.paths[0]));
}

TEST_CASE("a damaged archive never gives wrong text") {
  const std::string extension = EACH_ARCHIVE;
  const std::string text = random_text(700, 3);
  const std::string bytes = archived({{"m", text}, {"n", text}}, extension);
  const TempDir dir;
  const std::string name = "a." + extension;
  // Part of a tar's end mark may be missing, and its members have no checksums.
  const bool tar = extension == "tar";
  for (std::size_t at = 8; at < bytes.size() - (tar ? 512 : 0); at += tar ? 8 : 1) {
    CAPTURE(extension, at);
    REQUIRE_THROWS_WITH(read_texts(dir.write(name, bytes.substr(0, at))), ContainsSubstring(name));
    if (tar) continue;
    std::string flipped = bytes;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 8));
    try {
      for (const auto& member : read_texts(dir.write(name, flipped))) CHECK(member.second == text);
    } catch (const Error& error) {
      REQUIRE_THAT(error.what(), ContainsSubstring(name));
    }
  }
}

TEST_CASE("documents open by name without a table") {
  const Archive archive(
      EACH_ARCHIVE, {{"d/m.xz", compressed("Am\xe9lie", "xz")}, {"l", "d", Type::symbolic_link}});
  archive.dir.write("sub/wide", "\xfe\xff\0x"s);
  Reopener documents(archive.dir.path(), "latin1");
  CHECK(documents.open(archive.name + "/d/m.xz").text->take(99) == "Amélie");
  CHECK(documents.open("sub/wide").text->take(99) == "\xef\xbb\xbfx");
  CHECK(documents.open(archive.name + "/l/m.xz").mtime_ns ==
        list_alone(archive.options)[0].mtime_ns);
  CHECK_THROWS_WITH(documents.open(archive.name + "/no"), ContainsSubstring("no doesn't exist"));
  CHECK_THROWS_WITH(documents.open("sub/no"), ContainsSubstring("sub/no"));

  const std::string part = archive.dir.write("part.zst", compressed("\xff\xfe raw", "zst"));
  CHECK(open_decompressed(part)->take(99) == "\xff\xfe raw");
}

}  // namespace
}  // namespace mrmpi::test
