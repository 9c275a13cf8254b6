#include <sys/stat.h>

#include <filesystem>
#include <optional>

#include "input/packing.hpp"
#include "input/reading.hpp"
#include "sources/listing.hpp"
#include "support/catch.hpp"
#include "support/temp_dir.hpp"
#include "support/world.hpp"

namespace mrmpi::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

/// A folder that rank 0 fills and all ranks list. Each of `files` holds its own name.
class Tree {
 public:
  explicit Tree(const Names& files, const std::function<void(const TempDir&)>& more = {}) {
    world().on_root([&] {
      dir_.emplace();
      for (const std::string& name : files) dir_->write(name, name);
      if (more) more(*dir_);
    });
    path_ = world().broadcast(dir_ ? dir_->path().string() : "");
  }
  ~Tree() {
    world().together([] {});
  }

  [[nodiscard]] std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  [[nodiscard]] FileTable list(const Names& paths) const {
    InputOptions all = options;
    for (const std::string& path : paths) all.paths.push_back(*this / path);
    return list_inputs(world(), all);
  }

  [[nodiscard]] Names names(const Names& paths) const {
    const FileTable files = list(paths);
    Names found;
    for (std::uint32_t index = 0; index < files.size(); ++index)
      found.emplace_back(files[index].name);
    return found;
  }

  InputOptions options = inputs({});

 private:
  std::optional<TempDir> dir_;
  std::string path_;
};

TEST_CASE("names are paths below the deepest common folder, each once and in byte order") {
  const Tree tree({"2009/a", "2010/a", "2010/b/c", "2010/b.c", "2010x/é", "odd[1]"});
  CHECK(tree.names({"2010"}) == Names{"a", "b.c", "b/c"});
  CHECK(tree.names({"2010/a"}) == Names{"a"});
  CHECK(tree.names({"2010/a", "2009"}) == Names{"2009/a", "2010/a"});
  CHECK(tree.names({"2010/b", "2010x"}) == Names{"2010/b/c", "2010x/é"});
  CHECK(tree.names({"2010/", "2010/./a", "2009/../2010", "2010/b"}) == Names{"a", "b.c", "b/c"});
  CHECK(tree.names({"20?[09]/a"}) == Names{"2009/a", "2010/a"});
  CHECK(tree.names({"{2009,2010x}"}) == Names{"2009/a", "2010x/é"});
  CHECK(tree.names({"odd[1]"}) == Names{"odd[1]"});
  CHECK(tree.list({"2010/b/"}).root() == tree / "2010/b");
}

TEST_CASE("hidden names are skipped and counted, unless they are named or asked for") {
  Tree tree({"part", "_SUCCESS", ".rc", "_meta/x", "sub/x"});
  CHECK(tree.names({""}) == Names{"part", "sub/x"});
  CHECK(tree.list({""}).hidden_count() == 3);
  CHECK(tree.names({"*"}) == Names{"part", "sub/x"});
  CHECK(tree.names({"*/x"}) == Names{"x"});
  CHECK(tree.names({".rc", "_meta", "_S*"}) == Names{".rc", "_SUCCESS", "_meta/x"});
  tree.options.hidden = true;
  CHECK(tree.names({""}).size() == 5);
  CHECK(tree.names({"*"}).size() == 5);
}

TEST_CASE("--exclude and OUTPUT leave things out") {
  Tree tree({"a.txt", "a.png", "sub/b.png", "sub/b.txt", "old/c.txt", "out/part"});
  tree.options.output = tree / "out";
  tree.options.exclude = {"*.png", "old/"};
  CHECK(tree.names({""}) == Names{"a.txt", "sub/b.txt"});
  CHECK(tree.names({"*", "*/*"}) == Names{"a.txt", "sub/b.txt"});
  CHECK(tree.names({"a.png"}) == Names{"a.png"});
  tree.options.exclude = {"sub/*.txt", tree / "a.*"};
  CHECK(tree.names({""}) == Names{"old/c.txt", "sub/b.png"});
}

TEST_CASE("links are followed, except into their own ancestors") {
  const Tree tree({"in/a/f", "in/b/g", "outside"}, [](const TempDir& dir) {
    fs::create_symlink("../outside", dir / "in/file");
    fs::create_symlink("..", dir / "in/up");
    fs::create_symlink(".", dir / "in/a/self");
    fs::create_symlink("../b", dir / "in/a/to_b");
    fs::create_symlink("../a", dir / "in/b/to_a");
  });
  CHECK(tree.names({"in"}) == Names{"a/f", "a/to_b/g", "b/g", "b/to_a/f", "file"});
  CHECK(tree.names({"in/a/to_b/../file"}) == Names{"file"});
}

TEST_CASE("folders that each link twice to the next are refused") {
  if (world().size() > 3) return;  // Each rank follows links up to the limit, which takes a second.
  const Tree tree({"40/f"}, [](const TempDir& dir) {
    for (int level = 0; level < 40; ++level) {
      const fs::path folder = dir / std::to_string(level);
      fs::create_directory(folder);
      for (const char* name : {"a", "b"})
        fs::create_symlink("../" + std::to_string(level + 1), folder / name);
    }
  });
  CHECK_THROWS_WITH(tree.list({"0"}), ContainsSubstring("too many links"));
}

TEST_CASE("every rank gets the same error for an input that can't be read") {
  Tree tree({"good", "hidden/_x"}, [](const TempDir& dir) {
    dir.write("bad/f.gz", "\xff");
    fs::create_directories(dir / "links");
    fs::create_symlink("nowhere", dir / "links/dangling");
    fs::create_directories(dir / "pipes");
    mkfifo((dir / "pipes/pipe").c_str(), 0600);
  });
  CHECK_THROWS_WITH(tree.list({"good", "missing"}), ContainsSubstring("missing: No such file"));
  CHECK_THROWS_WITH(tree.list({"good", "*.csv"}), ContainsSubstring("matches " + tree / "*.csv"));
  CHECK_THROWS_WITH(tree.list({"links"}), ContainsSubstring("link " + tree / "links/dangling"));
  CHECK_THROWS_WITH(tree.list({"pipes"}), ContainsSubstring("pipe is a pipe"));
  CHECK_THROWS_WITH(tree.list({"hidden"}), ContainsSubstring("--hidden"));
  CHECK_THROWS_WITH(tree.list({"good", "bad"}), ContainsSubstring("f.gz isn't .gz"));
  tree.options.encoding = "klingon";
  CHECK_THROWS_AS(tree.list({"good"}), UsageError);
}

TEST_CASE("the ranks share a flat folder and a zip evenly") {
  constexpr unsigned kEach = 800;
  Names files;
  std::vector<Packed> members;
  for (unsigned i = 0; i < kEach; ++i) {
    files.push_back(std::to_string(i) + std::string(100, 'x'));
    members.push_back({files.back(), "\xef\xbb\xbfwhole"});
  }
  Tree tree(files, [&](const TempDir& dir) { dir.write("z.zip", archived(members, "zip")); });
  std::uint64_t examined = 0;
  tree.options.questions.keep_whole = [&](std::string_view head) {
    return ++examined > 0 && head == "whole";
  };

  const FileTable table = tree.list({""});
  CHECK(world().sum(examined) == 2 * kEach);
  CHECK(examined <= 2 * kEach / world().size() + 2);
  InputOptions alone = tree.options;
  alone.paths = {tree / ""};
  CHECK(list_alone(alone).fingerprint() == table.fingerprint());
  REQUIRE(table.size() == 2 * kEach);
  CHECK_FALSE(table.entry(kEach - 1).keep_whole);
  CHECK(table.entry(kEach).keep_whole);

  tree.options.memory_bytes = 400 * kKiB;
  CHECK_THROWS_WITH(tree.list({""}), ContainsSubstring("give --memory"));
}

TEST_CASE("the fingerprint notices a file that was touched") {
  const Tree tree({"a", "b"});
  const std::uint64_t before = tree.list({""}).fingerprint();
  CHECK(tree.list({"b", "a"}).fingerprint() == before);
  world().on_root([&] {
    fs::last_write_time(tree / "b", fs::last_write_time(tree / "b") + std::chrono::seconds(1));
  });
  CHECK(tree.list({""}).fingerprint() != before);
}

}  // namespace
}  // namespace mrmpi::test
