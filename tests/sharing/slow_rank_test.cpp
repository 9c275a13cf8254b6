
#include <csignal>

#include "base/process_identity.hpp"
#include "faults/indexing.hpp"

using namespace mrmpi::test;
using namespace std::chrono_literals;

TEST_CASE("the other ranks take over a slow rank's splits, and the bytes stay the same",
          "[unsanitized]") {
  const Indexing job(2'000'000);
  job.check_finished(
      job.run(3, {GENERATE("--quiet", "--checkpoint")}, fault("pread 1 slow /input", 1)));
  CHECK(most_per_rank(job.out, "bytes_mapped") > job.text.size() * 4 / 10);
}

TEST_CASE("the log names a rank that stalls, and its host", "[unsanitized]") {
  const Indexing job(400'000);
  Process process = job.start(3, {}, fault("pread 1 pause /input", 1));
  while (process.errors_so_far().find("stalled") == std::string::npos) {
    REQUIRE(process.running());
    std::this_thread::sleep_for(100ms);
  }
  for (const pid_t rank : process.children()) kill(rank, SIGCONT);
  const Result result = process.wait();
  job.check_finished(result);
  CHECK(occurrences(result.err, "stalled") ==
        occurrences(result.err, "rank 1 on " + mrmpi::this_process().host + " has stalled"));
}

TEST_CASE("with a combiner, ranks that share a part write about as much", "[unsanitized]") {
  const Indexing job(4'000'000);
  REQUIRE(
      mrmpi::test::mrmpi(16, {"wordcount", "--reducers", "1", job.dir / "input", job.out}).status ==
      0);
  CHECK((read_parts(job.out) == model_parts("wordcount", {{"input", job.text}}, 1)));
  CHECK(most_per_rank(job.out, "bytes_written") * 16 < counter(job.out, "bytes_written") * 13 / 10);
}

TEST_CASE("ranks share the renames of many parts, and a failure or kill on any loses nothing") {
  const Indexing job(20'000, 150);
  const auto earlier = job.make_earlier_result();
  const auto before = snapshot(job.out);
  CHECK(job.run(3, {"--overwrite"}, fault("rename 20 13 /out/part-r-", 2)).status == 1);
  CHECK((snapshot(job.out) == before));
  CHECK(job.run(3, {"--overwrite"}, fault("rename 20 kill /out/part-r-", 1)).status != 0);
  CHECK_FALSE(job.has_success());
  test_jobs(0, {"positionindex", job.dir / "missing", job.out});
  CHECK((job.has_success() && job.has_right_parts()));
  job.check_finished(job.run(3, {"--overwrite"}));
}
