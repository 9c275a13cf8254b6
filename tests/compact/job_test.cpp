#include <fmt/format.h>

#include <filesystem>

#include "documents/writers.hpp"
#include "input/packing.hpp"
#include "result/results.hpp"
#include "support/report.hpp"

namespace mrmpi::test {
namespace {

namespace fs = std::filesystem;

class Indexed {
 public:
  /// Returns the OUTPUT, which is `name` in the folder.
  std::string index(int ranks, const std::string& name, Arguments arguments) const {
    arguments.insert(arguments.begin(), {"index", "--reducers", "2"});
    make_result(ranks, arguments, {dir / name});
    return dir / name;
  }
  /// The text index that `cat` of a compact one should equal.
  [[nodiscard]] std::string text_index(bool has_positions, Arguments arguments) const {
    arguments.insert(arguments.begin(), {has_positions ? "positionindex" : "frequencyindex",
                                         "--tokens", "unicode", "--overwrite"});
    make_result(0, arguments, {dir / "text"});
    return dir / "text";
  }
  /// Lines of an id and words. Some have no word, and one has more than are mapped at once.
  static std::string passages(const std::string& prefix, int count) {
    std::mt19937 random(static_cast<unsigned>(count));
    std::string text;
    for (int i = 0; i < count; ++i) {
      text += fmt::format("{}{}\t", prefix, i * 37 % count);
      for (auto left = i == 9 ? 140'000 : random() % 40; left > 0; --left)
        text += fmt::format("W{} ", random() % (1 + random() % 300));
      text += '\n';
    }
    return text;
  }

  TempDir dir;
};

TEST_CASE_METHOD(Indexed, "cat prints an index as the text indexes are written") {
  const std::string kind = GENERATE("files", "lines");
  const bool has_positions = GENERATE(true, false);
  CAPTURE(kind, has_positions);
  dir.write("in/a (1), %", passages("a) ", 900));
  dir.write("in/b.gz", compressed(passages("b", 700), "gz"));
  dir.write("in/empty", "");
  Arguments arguments = {"--documents", kind, "--stopwords", dir.write("stop", "w1"), dir / "in"};
  const std::string expected = cat(text_index(has_positions, arguments));
  if (!has_positions) arguments.emplace_back("--no-positions");
  CHECK((cat(index(3, "out", arguments)) == expected));
}

TEST_CASE_METHOD(Indexed, "an index with documents added equals one built from them all") {
  const Arguments options = GENERATE(Arguments{"--store"}, Arguments{"--documents", "files"},
                                     Arguments{"--no-positions", "--id-field", ""});
  CAPTURE(options);
  const auto with = [&](Arguments inputs) {
    inputs.insert(inputs.end(), options.begin(), options.end());
    return inputs;
  };
  dir.write("a/1.tsv", passages("a", 2500));
  dir.write("b/1.tsv", passages("b", 300));
  dir.write("c/deep/1.tsv", passages("c", 20));
  const std::string all = index(0, "all", with({dir / "a", dir / "b", dir / "c"}));
  const std::string first = index(0, "first", with({dir / "a"}));
  const std::string second = index(0, "second", with({"--reducers", "5", dir / "b"}));

  fs::rename(dir / "a", dir / "away");
  index(3, "first", with({"--overwrite", dir / "c", first, second}));
  fs::rename(dir / "away", dir / "a");
  CHECK((read_parts(first) == read_parts(all)));
  CHECK((cat(first) == cat(all)));
  const auto context = [](const std::string& out) {
    return mrmpi(0, {"search", out, "w250 w299", "--width", "9", "--top", "9999"}).out;
  };
  CHECK(context(all).size() > 1000);
  CHECK((context(first) == context(all)));
}

TEST_CASE_METHOD(
    Indexed, "a merge says what it can't know or keep, and takes many indexes in little memory") {
  dir.write("old/a/1", "red");
  const std::string first = index(0, "first", {dir / "old/a"});
  fs::rename(dir / "old", dir / "new");
  const std::string more = dir.write("new/b/2", "fox");
  CHECK_THAT(mrmpi(0, {"index", "--store", first, more, dir / "lost"}).err,
             ContainsSubstring("give --sources") && ContainsSubstring("keep their files"));
  Arguments all = {"--memory", "32M",
                   index(0, "found", {"--sources", dir / "new/a/", first, more})};
  for (int i = 0; i < 8; ++i)
    all.push_back(index(0, std::to_string(i), {dir.write(fmt::format("new/c{}", i), "")}));
  CHECK(mrmpi(0, {"show", index(0, "all", all), "a/1", "b/2"}).out == "red\nfox\n");
}

TEST_CASE_METHOD(Indexed, "a text index is converted, or merged, as a compact one is") {
  const bool has_positions = GENERATE(true, false);
  const std::string kind = has_positions ? "files" : "lines";
  const std::string old_input = dir.write("in/a", passages("a", 3000));
  const std::string new_input = dir.write("in/b", passages("b", 50));
  const std::string text =
      text_index(has_positions, {"--documents", kind, "--reducers", "3", old_input});
  Arguments arguments = {"--documents", kind, text};
  if (!has_positions) arguments.emplace_back("--no-positions");
  CHECK((cat(index(2, "converted", arguments)) == cat(text)));
  arguments.push_back(new_input);
  const std::string added = cat(index(0, "added", arguments));
  CHECK((added == cat(text_index(has_positions, {"--documents", kind, dir / "in"}))));
}

TEST_CASE_METHOD(Indexed, "what can't go into one index is refused, with the cause") {
  const std::string input = dir.write("a.tsv", "x\tred\ny\tfox\n");
  const std::string old = index(0, "old", {"--stopwords", "english", "--no-positions", input});
  const auto refuses = [&](Arguments arguments, int status, const std::string& message) {
    arguments.insert(arguments.begin(), {"index", "--quiet"});
    arguments.push_back(dir / "out");
    check_fails(mrmpi(0, arguments), status, message);
    CHECK_FALSE(fs::exists(dir / "out"));
  };
  refuses({old, "--case", "keep"}, 1,
          "these: --tokens unicode --case lower --stopwords LIST --no-positions");
  refuses({old, dir.write("b.tsv", "z\ta\ny\tb\n"), "--stopwords", "english", "--no-positions"}, 1,
          "\"y\" is in the index " + old + " and again in b.tsv, line 2");
  refuses({input, dir / "b.tsv"}, 1, "a.tsv, line 2 and again in b.tsv, line 2");
  refuses({dir.path()}, 1, "is a part of an index");
  refuses({input, "--reducers", "0"}, 2, "leave out");
  refuses({input, "--compress", "gzip"}, 2, "leave out");
  refuses({input, "--reducers", "50001", "--memory", "1G"}, 2, "give fewer --reducers");
  damage(dir, "old/_meta/documents.idx");
  refuses({old, "--stopwords", "english", "--no-positions"}, 1, "documents.idx is damaged");
}

TEST_CASE_METHOD(Indexed, "an index continues from its checkpoint, wherever it was killed",
                 "[unsanitized]") {
  const std::string fault =
      GENERATE("rename 2 kill /map-", "rename 2 kill /slice-", "pread 1 kill 1.entries");
  CAPTURE(fault);
  const std::string old = index(0, "old", {"--store", dir.write("a.tsv", passages("a", 300))});
  const std::string input = dir.write("b.tsv", passages("b", 30'000));
  const Arguments command = {"index", "--store", "--checkpoint", "--reducers",
                             "2",     old,       input,          dir / "out"};
  CHECK(test_jobs(0, command, {"FAULT=" + fault}).status != 0);
  const Result continued = test_jobs(3, command);
  REQUIRE(continued.status == 0);
  CHECK_THAT(continued.err, ContainsSubstring("checkpoint") && !ContainsSubstring("damaged"));
  CHECK((read_parts(dir / "out") == read_parts(index(0, "straight", {"--store", old, input}))));
  CHECK((dir.read("out/_meta/documents.idx") == dir.read("straight/_meta/documents.idx")));
  CHECK(std::distance(fs::recursive_directory_iterator(dir / "out"), {}) == 8);
}

TEST_CASE_METHOD(Indexed,
                 "show gives each kind of document's text, from the sources or the index") {
  const Corpus corpus = tricky_corpus(5, 40, 12'000);
  Arguments show = {"show", dir / "out"};
  std::string expected;
  for (const std::size_t i : {39, 0, 17}) {
    show.push_back(corpus[i].first);
    expected += corpus[i].second + '\n';
  }
  for (const std::string& name : kWrittenNames) {
    CAPTURE(name);
    const bool is_packed = name.size() % 2 == 0;
    const std::string bytes = written_as(name, corpus);
    const std::string input =
        is_packed ? dir.write(name + ".gz", compressed(bytes, "gz")) : dir.write(name, bytes);
    index(0, "out", {"--overwrite", input});
    const std::string shown = mrmpi(0, show).out;
    // The tags that TREC's documents lose leave spaces.
    CHECK((name == "news.trec" ? shown.find(corpus[17].second) != shown.npos : shown == expected));
    if (name != "array.json") continue;
    index(2, "out", {"--overwrite", "--store", input});
    fs::remove(input);
    CHECK((mrmpi(0, show).out == expected));
  }
  check_fails(mrmpi(0, {"show", dir / "out", "d40"}), 1, "has no document d40");
}

TEST_CASE_METHOD(Indexed,
                 "show passes over a compressed file once, whatever the order of the ids") {
  Arguments show = {"show", dir / "out"};
  std::string text;
  std::string expected;
  for (int i = 0; i < 20; ++i) {
    text += fmt::format("d{}\ttext {}\n", i, i);
    show.push_back(fmt::format("d{}", 19 - i));
    expected += fmt::format("text {}\n", 19 - i);
  }
  index(0, "out", {dir.write("a.tsv.gz", compressed(text, "gz"))});
  CHECK(mrmpi(0, show).out == expected);
  const auto reads_for = [&](const Arguments& command) {
    return occurrences(test_jobs(0, command, {"FAULT=pread 1 log a.tsv.gz"}).out, " 0 ");
  };
  const std::size_t reads_for_one = reads_for({"show", dir / "out", "d0"});
  CHECK(reads_for_one > 0);
  CHECK(reads_for(show) == reads_for_one);
}

TEST_CASE_METHOD(Indexed, "show gives a file whole, though it was indexed in splits") {
  const std::string text = passages("é", 2000);
  dir.write("in/a%b", "\xef\xbb\xbf" + text);
  dir.write("in/empty", "");
  const Arguments show = {"show", dir / "out", "empty", "a%b", "a%25b"};
  index(0, "out", {dir / "in"});
  CHECK((mrmpi(0, show).out == '\n' + text + text));
  index(3, "stored", {"--store", dir / "in"});
  fs::remove_all(dir / "in");
  CHECK_THAT(mrmpi(0, show).err, ContainsSubstring("give --sources"));
  CHECK((mrmpi(0, {"show", dir / "stored", "empty", "a%b"}).out == '\n' + text));
}

}  // namespace
}  // namespace mrmpi::test
