
#include "faults/indexing.hpp"

using namespace mrmpi::test;

namespace fs = std::filesystem;

TEST_CASE("an I/O error on one rank is told once, and loses nothing") {
  const auto [what, rank, message] = GENERATE(table<std::string, int, std::string>({
      {"pread 3 5 /input", 1, "input: Input/output error"},
      {"pwrite 1 28 part-r-", 1, "No space left on device"},
      {"fsync 1 122 part-r-", 1, "Disk quota exceeded"},
      {"close 1 5 part-r-", 0, "cannot close"},
      {"pwrite 1 28 report.html", 0, "No space left on device"},
  }));
  CAPTURE(what);
  const Indexing job(400'000);
  const auto earlier = job.make_earlier_result();
  const Result result = job.run(2, {"--overwrite"}, fault(what, rank));
  CHECK(result.status == 1);
  CHECK(occurrences(result.err, message) == 1);
  CHECK(job.has_success());
  CHECK(read_parts(job.out) == earlier);
  CHECK_FALSE(fs::exists(job.dir / "out/_temporary"));
}

TEST_CASE("a disk that is really full, under shared parts or under spills") {
  if (run({"unshare", "--mount", "true"}).status != 0) {
    WARN("skipped: needs root");
    return;
  }
  const auto [size, options] = GENERATE(table<std::string, std::string>(
      {{"12m", "--reducers 1 \"$1/input\" \"$1/small/out\""},
       {"256k", "--memory 32M --scratch \"$1/small\" \"$1/input\" \"$1/out\""}}));
  const Indexing job(size == "12m" ? 6'000'000 : 16'000'000);
  fs::create_directory(job.dir / "small");
  const std::string script = "mount -t tmpfs -o size=" + size + " none \"$1/small\" && " +
                             kMpirun[0] + " --oversubscribe -np 2 \"$0\" positionindex " + options +
                             "; echo $?; ls -A \"$1/small\"";
  const Result result =
      run({"unshare", "--mount", "sh", "-c", script, kTestJobsProgram, job.dir.path()},
          {kMpiEnvironment.begin(), kMpiEnvironment.end()});
  CHECK(result.out == "1\n");
  CHECK(occurrences(result.err, "No space left on device; free some") == 1);
}

TEST_CASE("a kill before any rename leaves one whole result, or a commit to complete") {
  const Indexing job(20'000);
  const auto earlier = job.make_earlier_result();
  fs::copy(job.out, job.dir / "copy", fs::copy_options::recursive);
  int kills = 0;
  while (job.run(0, {"--overwrite"}, fault("rename " + std::to_string(++kills) + " kill /out"))
             .status != 0) {
    CAPTURE(kills);
    // A run that fails at once still completes the commit, so no result is ever lost.
    if (!job.has_success()) test_jobs(0, {"positionindex", job.dir / "missing", job.out});
    REQUIRE(job.has_success());
    REQUIRE((read_parts(job.out) == earlier || job.has_right_parts()));
    fs::remove_all(job.out);
    fs::copy(job.dir / "copy", job.out, fs::copy_options::recursive);
  }
  CHECK(kills > 20);
  CHECK(job.has_right_parts());
}

TEST_CASE("after a kill while saved work is cleared away, the same command works") {
  const Indexing job(20'000);
  int kills_after_success = 0;
  for (int call = 1;
       job.run(0, {"--checkpoint"}, fault("unlink " + std::to_string(call) + " kill /work-"))
           .status != 0;
       call += 2) {
    CAPTURE(call);
    if (job.has_success()) ++kills_after_success;
    job.check_finished(job.run(0, {"--checkpoint"}));
    fs::remove_all(job.out);
  }
  CHECK(kills_after_success > 3);
}

TEST_CASE("after a rank is killed in any phase, the same command works") {
  const auto [what, rank] = GENERATE(table<std::string, int>({{"pread 3 kill /input", 1},
                                                              {"pwrite 1 kill part-r-", 0},
                                                              {"rename 2 kill /out/part-r-", 0}}));
  CAPTURE(what);
  const Indexing job(400'000);
  CHECK(job.run(2, {}, fault(what, rank)).status != 0);
  CHECK_FALSE(job.has_success());
  job.check_finished(job.run(2));
}

TEST_CASE("an option's file that only one rank lacks ends the job") {
  const Indexing job(1000);
  job.dir.write("stopwords-0", "a");
  const Result result =
      start_ranks(2, "sh",
                  {"-c", R"(exec "$0" positionindex --stopwords "$1-$PMIX_RANK" "$2" "$3")",
                   kTestJobsProgram, job.dir / "stopwords", job.dir / "input", job.out})
          .wait();
  CHECK(result.status == 1);
  CHECK(occurrences(result.err, "stopwords-1, and the only") == 1);
}
