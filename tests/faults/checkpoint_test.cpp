#include <fstream>

#include "faults/indexing.hpp"

using namespace mrmpi::test;
namespace fs = std::filesystem;

namespace {

const Arguments kCheckpoint = {"--checkpoint"};

/// The first file below OUTPUT whose name starts so.
fs::path find_file(const Indexing& job, std::string_view prefix) {
  for (const auto& entry : fs::recursive_directory_iterator(job.out)) {
    if (entry.path().filename().string().starts_with(prefix)) return entry.path();
  }
  FAIL("no file " << prefix);
  return {};
}

void flip_bit(const fs::path& path) {
  std::string bytes = mrmpi::read_file(path);
  bytes[bytes.size() / 2] ^= 1;
  std::ofstream(path, std::ios::binary) << bytes;
}

}  // namespace

TEST_CASE("a job stopped late in its map phase reads only the rest, on any number of ranks") {
  const Indexing job(3'000'000);
  const Result stopped = job.run(0, kCheckpoint, {"FAULT=pread 230 stop /input"});
  CHECK(stopped.status == 75);
  CHECK(occurrences(stopped.err, "run the same command") == 1);
  CHECK_FALSE(job.has_success());
  job.check_finished(job.run(GENERATE(0, 3), kCheckpoint));
  CHECK(counter(job.out, "bytes_read") < job.text.size() * 3 / 10);
}

TEST_CASE("a killed job continues, inside a compressed stream too") {
  Indexing job(5'000'000);
  REQUIRE(run({"gzip", "-1", "-k", job.dir / "input"}).status == 0);
  const Arguments command = {"positionindex", "--checkpoint", "--reducers=2", job.dir / "input.gz",
                             job.out};
  CHECK(test_jobs(0, command, fault("rename 3 kill /map-")).status != 0);
  REQUIRE(test_jobs(3, command).status == 0);
  CHECK((read_parts(job.out) == model_parts("positionindex", {{"input.gz", job.text}}, 2)));
  CHECK(counter(job.out, "map_input_records") < occurrences(job.text, "\n") * 2 / 3);
}

TEST_CASE("finished parts aren't written again, unless they are damaged") {
  const Indexing job(400'000, 6);
  CHECK(job.run(0, kCheckpoint, fault("rename 3 stop /slice-")).status == 75);
  const bool damaged = GENERATE(false, true);
  if (damaged) flip_bit(find_file(job, "slice-0").parent_path() / "../../../result/part-r-00001");
  const Result result = job.run(2, kCheckpoint);
  job.check_finished(result);
  CHECK(occurrences(result.err, "damaged") == (damaged ? 1 : 0));
  const auto parts = read_parts(job.out);
  CHECK(counter(job.out, "bytes_read") == 0);
  CHECK(counter(job.out, "bytes_written") <=
        (damaged ? parts[1].size() : 0) + parts[3].size() + parts[4].size() + parts[5].size());
}

TEST_CASE("a checkpoint that is damaged or out of date is redone, and the job says so") {
  const std::string change = GENERATE("map-", "identity", "input", "stopwords", "--case");
  CAPTURE(change);
  Indexing job(400'000);
  Arguments options = {"--checkpoint", "--stopwords", job.dir.write("stopwords", "absent")};
  CHECK(job.run(0, options, fault("pread 16 stop /input")).status == 75);
  if (change == "input") {
    job.text[0] = 'e';
    job.dir.write("input", job.text);
  } else if (change == "stopwords") {
    job.dir.write("stopwords", "lacking");
  } else if (change == "--case") {
    options.insert(options.end(), {"--case", "keep", "--overwrite"});
  } else {
    flip_bit(find_file(job, change));
  }
  const Result result = job.run(2, options);
  job.check_finished(result);
  CHECK_THAT(result.err,
             ContainsSubstring(change == "map-" || change == "identity" ? "damaged" : change));
  CHECK(counter(job.out, "map_input_records") == occurrences(job.text, "\n"));
}

TEST_CASE("positions stay in order when other ranks redo the first of a file's splits") {
  const Indexing job(3'000'000);
  CHECK(job.run(0, kCheckpoint, fault("pwrite 1 stop part-r-")).status == 75);
  flip_bit(find_file(job, "map-0"));
  job.check_finished(job.run(3, kCheckpoint));
  CHECK(counter(job.out, "bytes_read") < job.text.size() / 2);
}

TEST_CASE("a stop is status 1 if nothing new is kept, so that requeuing can't loop") {
  const Indexing job(400'000);
  CHECK(job.run(0, {}, fault("pread 14 stop /input")).status == 1);
  CHECK_FALSE(fs::exists(job.out));
  CHECK(job.run(0, kCheckpoint, fault("pwrite 1 stop part-r-")).status == 75);
  const Result result = job.run(0, kCheckpoint, fault("pread 1 stop /map-"));
  CHECK(result.status == 1);
  CHECK_THAT(result.err, ContainsSubstring("nothing new"));
  job.check_finished(job.run(0, kCheckpoint));
}

TEST_CASE("a chain and a map-only run continue too") {
  const Indexing job(1'500'000);
  const auto [name, reducers, what] = GENERATE(table<std::string, std::string, std::string>(
      {{"top", "2", "pread 1 stop result/rows-"}, {"places", "0", "pread 68 stop /input"}}));
  const auto command = [&, name = name, reducers = reducers](const std::string& out) {
    return Arguments{name, "--checkpoint", "--reducers", reducers, job.dir / "input", out};
  };
  const auto joined = [](const std::string& out) {
    const auto parts = read_parts(out);
    REQUIRE(parts.size() == 2);
    return parts[0] + parts[1];
  };
  REQUIRE(test_jobs(2, command(job.dir / "straight")).status == 0);
  CHECK(test_jobs(2, command(job.out), {"FAULT=" + what}).status == 75);
  REQUIRE(test_jobs(3, command(job.out)).status == 0);
  CHECK((joined(job.out) == joined(job.dir / "straight")));
  // Only the rank that meets the fault is sure to have got anywhere.
  CHECK(counter(job.out, "bytes_read") < counter(job.dir / "straight", "bytes_read") * 17 / 20);
}

TEST_CASE("a job whose input keeps changing isn't requeued for ever") {
  const Indexing job(400'000);
  for (const int status : {75, 75, 1}) {
    job.dir.write(
        "input",
        job.text + std::string(fs::file_size(job.dir / "input") - job.text.size() + 1, '\n'));
    CHECK(job.run(0, kCheckpoint, fault("pread 16 stop /input")).status == status);
  }
  job.check_finished(job.run(0, kCheckpoint));
}

TEST_CASE("a chain keeps its first run's number of parts") {
  const Indexing job(400'000);
  const Arguments command = {"top", "--checkpoint", job.dir / "input", job.out};
  CHECK(test_jobs(3, command, {"FAULT=pread 14 stop /input"}).status == 75);
  REQUIRE(test_jobs(0, command).status == 0);
  CHECK(read_parts(job.out).size() == 3);
}

TEST_CASE("the records of finished parts aren't sent again") {
  const Indexing job(400'000, 8);
  CHECK(job.run(0, kCheckpoint, fault("rename 7 stop /slice-")).status == 75);
  job.check_finished(job.run(3, kCheckpoint));
  CHECK(counter(job.out, "reduce_shuffle_bytes") < job.text.size() / 4);
}
