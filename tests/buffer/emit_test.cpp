#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <utility>

#include "buffer/map_buffer.hpp"
#include "runs/merging.hpp"
#include "support/catch.hpp"
#include "support/temp_dir.hpp"

using namespace mrmpi;
using namespace std::string_literals;

namespace {

struct Buffer {
  explicit Buffer(std::uint64_t run_bytes = kMiB) : Buffer({4 * kMiB, run_bytes, 100, 100}) {}
  explicit Buffer(MapLimits limits) : pairs(format, Partitions(1), limits, runs) {}

  /// Flushes it, and returns each key with its values.
  std::map<std::string, std::vector<std::string>> read() {
    pairs.flush();
    const auto groups =
        Merging{format, Partitions(1), runs, kMiB, [](auto) {}}.open(whole_segments(runs.all()));
    std::map<std::string, std::vector<std::string>> found;
    for (groups->enter(0); groups->next_key();) {
      for (ValueList list; !list.empty() || !(list = ValueList(groups->next_in_key())).empty();) {
        found[std::string(groups->key())].emplace_back(list.take_string());
      }
    }
    return found;
  }

  test::TempDir scratch;
  PairFormat format = [] {
    PairFormat text;
    text.text_keys = true;
    return text;
  }();
  PageStore store{kMiB, scratch.path()};
  RunList runs{store, 1};
  MapBuffer pairs;
};

bool has_stray_bytes(const std::vector<std::string>& keys) {
  Buffer buffer;
  for (const std::string& key : keys) buffer.pairs.add(key, buffer.pairs.stage_value(""));
  buffer.pairs.settle();
  return buffer.pairs.saw_stray_bytes();
}

}  // namespace

TEST_CASE("nothing is read past a key or value that isn't padded") {
  const auto page = static_cast<std::size_t>(getpagesize());
  const Region memory(2 * page);
  char* const end = memory.data() + page;
  std::memset(memory.data(), 'k', page);
  REQUIRE(mprotect(end, page, PROT_NONE) == 0);

  Buffer buffer;
  std::map<std::string, std::vector<std::string>> expected;
  for (std::size_t size = 0; size <= 100; ++size) {
    const std::string_view text(end - size, size);
    buffer.pairs.add(text, buffer.pairs.stage_value(text));
    expected[std::string(text)] = {std::string(text)};
  }
  CHECK(buffer.read() == expected);
}

TEST_CASE("a key or value over its limit is refused, and the other pairs stay") {
  Buffer buffer;
  PairBatch& pairs = buffer.pairs;
  const std::string large(101, 'x');
  pairs.add("a"s, pairs.stage_value("first"));
  CHECK_THROWS_WITH(pairs.add(large, pairs.stage_value("")), ContainsSubstring("key of 101 bytes"));
  CHECK_THROWS_WITH(pairs.stage_value(large), ContainsSubstring("value of 101 bytes"));
  CHECK_THROWS_WITH(pairs.stage_value([&](PaddedString& out) { out.append(large); }),
                    ContainsSubstring("value of 101 bytes, starting \"xxx"));
  pairs.add("a"s, pairs.stage_value("last"));
  CHECK(buffer.read() == std::map<std::string, std::vector<std::string>>{{"a", {"first", "last"}}});
}

TEST_CASE("after a combiner has thrown, the buffer can be emptied and used again") {
  struct Refusing final : StringCombiner {
    void start(PaddedView value) override { total_.assign(value); }
    void add(PaddedView /*value*/) override { throw Error("no"); }
    PaddedView total() override { return total_.view(); }
    PaddedString total_;
  };
  Buffer buffer(/*run_bytes=*/0);
  buffer.format.combine_strings = std::make_shared<Refusing>();
  for (const char* key : {"b", "a", "b"}) buffer.pairs.add(key, buffer.pairs.stage_value("old"));
  CHECK_THROWS_WITH(buffer.pairs.flush(), "no");
  buffer.pairs.discard();
  buffer.pairs.add("b", buffer.pairs.stage_value("new"));
  CHECK(buffer.read() == std::map<std::string, std::vector<std::string>>{{"b", {"new"}}});
}

TEST_CASE("a job that counts gets larger runs only where they spare much sorting") {
  // A quick run holds about 32,000 keys, and a large one all of them.
  const auto [vocabulary, repeats, runs] = GENERATE(table<int, int, int>({
      {200'000, 4, 7},  // Each key soon repeats, and never comes back.
      {100'000, 1, 1},  // No key repeats within a quick run.
      {40'000, 4, 2},   // The keys come back in every run.
  }));
  Buffer buffer({.memory_bytes = 64 * kMiB,
                 .run_bytes = 48 * kMiB,
                 .key_bytes = 100,
                 .quick_run_bytes = 4 * kMiB});
  buffer.format.numbers = true;
  buffer.format.combine_numbers = [](std::uint64_t a, std::uint64_t b) { return a + b; };
  for (int i = 0; i < 200'000 * repeats; ++i) {
    const int word = i / repeats % vocabulary;
    buffer.pairs.add(std::string(word % 3 == 0 ? 40 : 0, 'x') + std::to_string(word),
                     std::uint64_t{1});
  }
  // A table that lost track of a key as it grew would write it twice in one run.
  CHECK(std::cmp_less_equal(buffer.pairs.flush().pairs_out, runs * vocabulary));
  CHECK(std::ssize(buffer.runs.all()) == runs);
}

TEST_CASE("after a partitioner has thrown, the buffer refuses pairs until it is emptied") {
  Buffer buffer;
  buffer.format.partitioner = [](PaddedView key, std::uint32_t /*parts*/) {
    return key == "bad" ? throw Error("no") : 0;
  };
  buffer.pairs.add("bad", buffer.pairs.stage_value("old"));
  CHECK_THROWS_WITH(buffer.pairs.settle(), "no");
  CHECK_THROWS_WITH(buffer.pairs.flush(), "no");
  buffer.pairs.discard();
  buffer.pairs.add("b", buffer.pairs.stage_value("new"));
  CHECK(buffer.read() == std::map<std::string, std::vector<std::string>>{{"b", {"new"}}});
}

TEST_CASE("stray bytes are seen in any key, and two halves of a character don't hide each other") {
  const std::string start(GENERATE(0U, 29U, 60U), 'a');
  CHECK_FALSE(has_stray_bytes({start + "é", "plain", start + "ß"}));
  CHECK(has_stray_bytes({"é", start + "\xc3", "\xa9"}));
  CHECK(has_stray_bytes({start + "\xff", "é"}));
  CHECK(has_stray_bytes({start + "\0"s}));
}
