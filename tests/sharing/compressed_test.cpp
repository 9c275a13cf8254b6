
#include <sstream>

#include "sharing/packed_input.hpp"

using namespace mrmpi::test;
namespace fs = std::filesystem;

namespace {

using Forms = std::vector<std::pair<std::string, std::string>>;

/// Files that have pieces.
const Forms kInPieces = {
    {"f.bz2", "bzip2 -1"},
    {"streams.bz2", "split -b 250000 --filter='bzip2 -1'; head -c 99 /dev/zero"},
    {"f.xz", "xz -0 --block-size=100000"},
    {"streams.xz", "split -b 700000 --filter='xz -0 --check=crc32'"},
    {"members.gz", "split -b 60000 --filter='gzip -1'"},
    {"frames.zst", "split -b 100000 --filter='zstd -q'"},
    {"f.tar.bz2", "tar --mtime=@0 -c input | bzip2 -1"},
    {"f.tar.gz", "tar --mtime=@0 -c input | gzip -1"},
};

}  // namespace

TEST_CASE("ranks decode a file's pieces together, and its offsets stay true") {
  const auto [name, command] = GENERATE(from_range(kInPieces));
  CAPTURE(name);
  const PackedInput job(name, command);
  job.check_right(job.index(5));
  CHECK(job.has_decoded_together());
  CHECK(counter(job.out, "bytes_mapped") == job.text.size());
  CHECK(counter(job.out, "bytes_read") < fs::file_size(job.path) * 11 / 10);
}

TEST_CASE("damage to any piece fails the job, as it does on one rank") {
  const auto [name, command] = GENERATE(from_range(kInPieces));
  const bool truncates = GENERATE(false, true);
  CAPTURE(name, truncates);
  const PackedInput job(name, command, 1'500'000);
  std::string bytes = job.dir.read(name);
  if (truncates) {
    bytes.resize(bytes.size() - 200);
  } else {
    bytes[bytes.size() * 2 / 3] ^= 4;
  }
  job.dir.write(name, bytes);
  const Result result = job.index(5);
  CHECK(result.status == 1);
  CHECK(occurrences(result.err, name + " is damaged") == 1);
}

TEST_CASE("bzip2's checksum of the whole stream is verified too") {
  const PackedInput job("f.bz2", "bzip2 -1");
  std::string bytes = job.dir.read("f.bz2");
  bytes[bytes.size() - 3] ^= 1;
  job.dir.write("f.bz2", bytes);
  CHECK_THAT(job.index(3).err, ContainsSubstring("f.bz2 is damaged"));
}

TEST_CASE("a gzip file that holds another as stored bytes isn't cut there") {
  const TempDir dir;
  std::mt19937 random(1);
  dir.write("text", random_text(random, 2'000'000));
  REQUIRE(run({"sh", "-c", R"sh(cd "$0"; split -b 9000 --filter=gzip text >f; python3 -c "
import gzip; open('f.gz', 'wb').write(gzip.compress(b'start ' * 200 + open('f', 'rb').read(), 0))")sh",
               dir.path()})
              .status == 0);
  for (const int ranks : {1, 5}) {
    REQUIRE(test_jobs(ranks, {"positionindex", "--reducers", "1", dir / "f.gz",
                              dir / std::to_string(ranks)})
                .status == 0);
  }
  CHECK((read_parts(dir / "5") == read_parts(dir / "1")));
}

TEST_CASE("without room for a copy, the file is read from its start") {
  const auto [name, command] = GENERATE(from_range(Forms{kInPieces.front(), kInPieces.back()}));
  const PackedInput job(name, command);
  job.check_right(job.index(3, {}, {"FAULT=pwrite 2 28 /copies/"}));
}

TEST_CASE("the room for a copy changes neither a job's splits nor its checkpoint",
          "[unsanitized]") {
  const PackedInput job("f.tar.bz2", "tar --mtime=@0 -c input | bzip2 -1");
  const Environment no_room = {"FAULT=pwrite 1 28 /copies/"};
  REQUIRE(job.index(2, {"--checkpoint"}, {"FAULT=pwrite 1 stop part-r-"}).status == 75);
  job.check_right(job.index(2, {"--checkpoint"}, no_room));
  CHECK(counter(job.out, "bytes_mapped") == 0);

  REQUIRE(mrmpi::test::mrmpi(2, {"streaming", "-mapper", "wc -l", "-Dmapreduce.job.maps=9",
                                 job.path, job.dir / "counts"})
              .status == 0);
  CHECK(sorted_lines(job.dir / "counts").size() == 1);
}

TEST_CASE("a compressed tar is decoded once", "[unsanitized]") {
  // A member's name such as part-00000 must not start a second pass, in search of an index.
  const PackedInput job("f.tar.gz", "touch part-00000; tar -c input part-00000 | gzip -1");
  const Result result = job.index(GENERATE(0, 3), {}, {"FAULT=pread 1 log f.tar.gz"});
  job.check_right(result);
  std::uint64_t bytes_read = 0;
  std::istringstream log(result.out);
  // Looking for its pieces reads it once more, but decodes only where it looks like a start of
  // gzip.
  for (std::uint64_t process = 0, offset = 0, size = 0; log >> process >> offset >> size;) {
    if (size == 64 * 1024) bytes_read += size;
  }
  CHECK(bytes_read > fs::file_size(job.path) / 2);
  CHECK(bytes_read < fs::file_size(job.path) * 3 / 2);
}

TEST_CASE("the rank that decodes a stream deals out its text") {
  const auto [name, command] =
      GENERATE(from_range(Forms{{"f.gz", "gzip -1"}, {"f.zst", "zstd -q"}}));
  const PackedInput job(name, command);
  // Slow reads leave the other ranks time to ask.
  job.check_right(job.index(3, {"--memory", "32M"}, {"FAULT=pread 1 slow " + name}));
  CHECK_FALSE(job.has_decoded_together());
  CHECK(most_per_rank(job.out, "bytes_mapped") < job.text.size() * 3 / 4);
}

TEST_CASE("a shared stream continues from its checkpoint on any number of ranks", "[unsanitized]") {
  const auto [name, command] =
      GENERATE(from_range(Forms{{"f.gz", "gzip -1"}, kInPieces.front(), kInPieces.back()}));
  const auto [first_ranks, second_ranks] = GENERATE(table<int, int>({{3, 0}, {2, 4}, {0, 3}}));
  CAPTURE(name, first_ranks, second_ranks);
  const PackedInput job(name, command, 5'000'000);
  REQUIRE(job.index(first_ranks, {"--checkpoint"}, {"FAULT=rename 1 stop /map-"}).status == 75);
  job.check_right(job.index(second_ranks, {"--checkpoint"}));
  CHECK(counter(job.out, "bytes_mapped") <= job.text.size() - 1'000'000);
}
