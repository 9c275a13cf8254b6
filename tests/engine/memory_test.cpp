#include <fmt/format.h>

#include <fstream>

#include "base/file.hpp"
#include "mrmpi/detail/units.hpp"
#include "support/catch.hpp"
#include "support/jobs.hpp"
#include "support/model.hpp"
#include "support/report.hpp"

using namespace mrmpi::test;
using mrmpi::kGiB;
using mrmpi::kMiB;
namespace fs = std::filesystem;

namespace {

/// Runs a job into dir/NAME, and checks its peak RSS against that of the job on an empty file.
Result run_within(const TempDir& dir, int ranks, Arguments arguments, std::uint64_t memory_mib,
                  const std::string& name) {
  arguments.insert(arguments.end(), {"--memory", fmt::format("{}M", memory_mib)});
  const auto run_on = [&](const std::string& input, const std::string& output) {
    Arguments all = arguments;
    all.insert(all.end(), {input, output});
    Result result = start_ranks(ranks, kMrmpiProgram, all).wait(std::chrono::minutes(30));
    INFO(result.err);
    REQUIRE(result.status == 0);
    return result;
  };
  run_on(dir.write("empty", ""), dir / "idle");
  Result result = run_on(dir / "f", dir / name);
  CHECK(most_per_rank(dir / name, "peak_rss_bytes") <=
        most_per_rank(dir / "idle", "peak_rss_bytes") + memory_mib * kMiB);
  return result;
}

/// Writes dir/f from piece(0), piece(1) and so on, until it has `bytes`. Returns their number.
template <class Piece>
std::uint64_t write_pieces(const TempDir& dir, std::uint64_t bytes, Piece piece) {
  std::ofstream file(dir / "f", std::ios::binary);
  std::uint64_t count = 0;
  for (std::uint64_t size = 0; size < bytes; ++count) {
    const std::string text = piece(count);
    file << text;
    size += text.size();
  }
  return count;
}

/// Reads `text` from `file`, or fails.
void expect(std::istream& file, std::string_view text) {
  std::string found(text.size(), '\0');
  file.read(found.data(), static_cast<std::streamsize>(found.size()));
  if (found != text) FAIL("expected " << text << " but found " << found);
}

}  // namespace

TEST_CASE("the least budget holds whatever the data, and gives the same bytes") {
  const std::string shape = GENERATE("distinct keys", "one key", "long keys", "short documents");
  CAPTURE(shape);
  const TempDir dir;
  write_pieces(dir, 48 * kMiB, [&](std::uint64_t i) -> std::string {
    if (shape == "distinct keys") return fmt::format("{:x}{:x} ", i * 0x9e3779b97f4a7c15, i);
    if (shape == "long keys") return fmt::format("{}{} ", i % 50, std::string(900'000, 'k'));
    return shape == "one key" ? "a a a a a a a a "
                              : fmt::format("{}\tw{}\n", i * 7919 % 5'000'011, i % 9);
  });
  const std::string job = shape == "short documents" ? "frequencyindex" : "invertedindex";
  const Result result = run_within(dir, 2, {job, "--reducers", "1"}, 32, "small");
  CHECK_THAT(result.err, ContainsSubstring("spill"));
  CHECK(counter(dir / "small", "spilled_records") > 0);
  REQUIRE(mrmpi::test::mrmpi(0, {job, "--memory", "2G", dir / "f", dir / "roomy"}).status == 0);
  CHECK(counter(dir / "roomy", "spilled_bytes") == 0);
  CHECK(mrmpi::hash_file(dir / "small/part-r-00000") ==
        mrmpi::hash_file(dir / "roomy/part-r-00000"));
}

TEST_CASE("the least budget holds for the compact index, also where it merges another") {
  const TempDir dir;
  const bool is_one_document = GENERATE(true, false);
  write_pieces(dir, 40 * kMiB, [&](std::uint64_t i) {
    return fmt::format("{}\ta a w{} {:x}\n", i, i % 9, i % 999'983 * 0x9e3779b97f4a7c15);
  });
  Arguments job = {"index", "--store",     "--reducers",
                   "1",     "--documents", is_one_document ? "files" : "lines"};
  run_within(dir, 2, job, 32, "small");
  job.insert(job.end(), {"--memory", "32M", dir / "small", dir / "merged"});
  REQUIRE(mrmpi::test::mrmpi(2, job).status == 0);
  CHECK(most_per_rank(dir / "merged", "peak_rss_bytes") <=
        most_per_rank(dir / "idle", "peak_rss_bytes") + 32 * kMiB);
  CHECK(mrmpi::hash_file(dir / "small/part-r-00000.idx") ==
        mrmpi::hash_file(dir / "merged/part-r-00000.idx"));
}

TEST_CASE(
    "what a command line brings along stays within --memory, or is refused with a size that does") {
  const std::string load = GENERATE("stop list", "reducers", "glob", "later stream");
  CAPTURE(load);
  const TempDir dir;
  REQUIRE(mrmpi::test::mrmpi(0, {"wordcount", dir.write("small", "a b"), dir / "idle"}).status ==
          0);
  Arguments job = {"wordcount", dir / "small"};
  if (load == "stop list") {
    write_pieces(dir, 10 * kMiB, [](std::uint64_t i) { return fmt::format("{:x}\n", i); });
    job.insert(job.end(), {"--stopwords", dir / "f"});
  } else if (load == "reducers") {
    job.insert(job.end(), {"--reducers", "15000"});
  } else if (load == "glob") {
    // Links make 80,000 long names out of few files.
    for (int i = 0; i < 400; ++i) dir.write(fmt::format("files/{:0200}", i), "");
    fs::create_directory(dir / "links");
    for (int i = 0; i < 200; ++i)
      fs::create_symlink("../files", dir / fmt::format("links/{:0200}", i));
    job[1] = dir / "links/*/*";
  } else {
    job[1] = dir / "f.xz";
    REQUIRE(run({"sh", "-c",
                 R"({ echo a | xz -0; yes b | head -c 40M | xz --lzma2=preset=0,dict=48M; } >"$0")",
                 job[1]})
                .status == 0);
  }
  job.insert(job.end(), {dir / "out", "--memory", "32M"});
  Result result = mrmpi::test::mrmpi(0, job);
  for (int refusals = 0; result.status != 0; result = mrmpi::test::mrmpi(0, job)) {
    REQUIRE_THAT(result.err, ContainsSubstring("give --memory "));
    REQUIRE(++refusals < 3);
    job.back() =
        fmt::format("{}M", std::stoul(result.err.substr(result.err.rfind("--memory") + 9)));
  }
  CHECK(most_per_rank(dir / "out", "peak_rss_bytes") <=
        most_per_rank(dir / "idle", "peak_rss_bytes") + std::stoul(job.back()) * kMiB);
}

TEST_CASE("a document of many tiny fields stays within --memory, or is refused") {
  const auto [kind, head, item, tail] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"jsonl", R"({"text":[)", "1,", "1]}"}, {"trec", "<DOC>", "<p>1</p>", "</DOC>"}}));
  const TempDir dir;
  const auto write_fields = [&, head = head, item = item, tail = tail](int count) {
    std::string text = head;
    for (int i = 0; i < count; ++i) text += item;
    return dir.write("f", text + tail);
  };
  write_fields(32'000);
  run_within(dir, 0, {"wordcount", "--documents", kind}, 32, "small");
  const Result result = mrmpi::test::mrmpi(
      0, {"wordcount", "--documents", kind, "--memory", "32M", write_fields(33'000), dir / "out"});
  CHECK(result.status == 1);
  CHECK_THAT(result.err,
             ContainsSubstring("over 32768 fields") && ContainsSubstring("f at offset 0"));
}

TEST_CASE("a key or line past its limit is refused, with its place and the limit") {
  const TempDir dir;
  const std::string input = dir.write("f", "id\tsmall\nid\t" + std::string(17 * kMiB, 'x'));
  Result result = mrmpi::test::mrmpi(2, {"wordcount", "--memory", "1G", input, dir / "out"});
  CHECK(result.status == 1);
  CHECK_THAT(result.err, ContainsSubstring("offset 12") && ContainsSubstring("16 MiB"));
  result = mrmpi::test::mrmpi(0, {"frequencyindex", "--memory", "1G", input, dir / "out"});
  CHECK_THAT(result.err, ContainsSubstring("f at offset 9") && ContainsSubstring("16 MiB"));
  result = mrmpi::test::mrmpi(0, {"frequencyindex", "--memory", "32M", input, dir / "out"});
  CHECK_THAT(result.err, ContainsSubstring("offset 9") && ContainsSubstring("--memory"));
}

TEST_CASE("one word on one line of 5 GiB becomes one output line of over 4 GiB", "[.large]") {
  const TempDir dir;
  const std::string word(63, 'w');
  std::string block;
  while (block.size() < kMiB) block += word + ' ';
  write_pieces(dir, 5 * kGiB, [&](std::uint64_t /*i*/) { return block; });
  const std::string name = "a-name-that-is-long-enough-to-make-the-line-large.txt";
  fs::rename(dir / "f", dir / name);
  fs::create_directory(dir / "f");
  fs::rename(dir / name, dir / ("f/" + name));
  run_within(dir, 2, {"invertedindex", "--reducers", "1"}, 64, "out");

  CHECK(fs::file_size(dir / "out/part-r-00000") > 4 * kGiB);
  std::ifstream part(dir / "out/part-r-00000", std::ios::binary);
  expect(part, word);
  for (std::uint64_t offset = 0; offset < 5 * kGiB; offset += 64) {
    expect(part, fmt::format("{}{}:{}", offset == 0 ? '\t' : ',', name, offset));
  }
  expect(part, "\n");
  CHECK(part.peek() == EOF);
}

TEST_CASE("over 2 GiB go from one rank to another", "[.large]") {
  const TempDir dir;
  // Keys fall from start to end, so each rank reduces what the other mapped.
  const auto word = [](std::uint64_t i) {
    return fmt::format("{:09}{}", 999'999'999 - i, std::string(990, 'x'));
  };
  const std::uint64_t words =
      write_pieces(dir, 5 * kGiB, [&](std::uint64_t i) { return word(i) + '\n'; });
  run_within(dir, 2, {"wordcount", "--reducers", "1"}, 256, "out");
  CHECK(counter(dir / "out", "reduce_shuffle_bytes") > 4 * kGiB + kGiB / 2);
  std::ifstream part(dir / "out/part-r-00000", std::ios::binary);
  for (std::uint64_t i = words; i > 0; --i) expect(part, word(i - 1) + "\t1\n");
  CHECK(part.peek() == EOF);
}
