#include <csignal>
#include <thread>

#include "faults/indexing.hpp"

using namespace mrmpi::test;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace {

/// Waits until a job with the fault "pause" has met it.
void await_pause(const Process& job) {
  const std::string stat = "/proc/" + std::to_string(job.pid()) + "/stat";
  for (int tries = 0; run({"cat", stat}).out.find(") T ") == std::string::npos; ++tries) {
    REQUIRE(tries < 3000);
    std::this_thread::sleep_for(10ms);
  }
}

}  // namespace

TEST_CASE("OUTPUT is refused unless it is missing, empty, or a result to overwrite") {
  const Indexing job(1000);
  job.dir.write("out/notes", "mine");
  CHECK_THAT(job.run(0, {"--overwrite"}).err, ContainsSubstring("isn't an earlier result"));
  CHECK(mrmpi::names_in(job.out) == mrmpi::Names{"notes"});

  fs::remove(job.dir / "out/notes");
  const auto earlier = job.make_earlier_result();
  const Result refused = job.run(2);
  CHECK(refused.status == 1);
  CHECK(occurrences(refused.err, "give --overwrite") == 1);
  CHECK(read_parts(job.out) == earlier);

  job.dir.write("out/notes", "mine");
  job.dir.write("out/_meta/notes", "mine");
  CHECK(job.run(0, {"--overwrite"}).status == 0);
  CHECK(job.has_right_parts());
  CHECK(job.dir.read("out/notes") + job.dir.read("out/_meta/notes") == "minemine");
}

TEST_CASE("--overwrite never removes an input, even behind a link") {
  const Indexing job(1000);
  const auto earlier = job.make_earlier_result();
  fs::remove(job.dir / "input");
  fs::create_symlink(job.dir / "out/part-r-00002", job.dir / "input");
  CHECK_THAT(job.run(2, {"--overwrite"}).err, ContainsSubstring("would remove the input"));
  CHECK(read_parts(job.out) == earlier);
}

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

TEST_CASE("an input that shrinks fails the job") {
  const Indexing job(400'000);
  Process process = job.start(0, {}, fault("pread 3 pause /input"));
  await_pause(process);
  fs::resize_file(job.dir / "input", 300'000);
  process.signal(SIGCONT);
  const Result result = process.wait();
  CHECK(result.status == 1);
  CHECK_THAT(result.err, ContainsSubstring("input"));
  CHECK_FALSE(fs::exists(job.out));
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

TEST_CASE("of two jobs at one OUTPUT, the second is refused") {
  const Indexing job(400'000);
  Process first = job.start(0, {}, fault("pread 3 pause /input"));
  await_pause(first);
  const Result second = job.run(0, {"--overwrite"});
  CHECK(second.status == 1);
  CHECK_THAT(second.err, ContainsSubstring("another job"));
  first.signal(SIGCONT);
  job.check_finished(first.wait());
}

TEST_CASE("an owner on another host is judged by its heartbeat, and is harmless if it wakes") {
  const Indexing job(400'000);
  const auto forge_owner = [&] {
    return job.dir.write("out/_temporary/owner-1", "\"far\" \"x\" 7 1 1\n");
  };
  {
    const std::string owner = forge_owner();
    const std::jthread heartbeat([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(50ms)) {
        fs::last_write_time(owner, fs::file_time_type::clock::now());
      }
    });
    CHECK_THAT(job.run(0).err, ContainsSubstring("another job (process 7 on far)"));
  }
  fs::remove_all(job.out);

  Process sleeper =
      job.start(0, {"--case", "keep", "--tokens", "unicode"}, fault("pwrite 1 pause part-r-"));
  await_pause(sleeper);
  fs::last_write_time(forge_owner(), fs::file_time_type::clock::now() - 1h);
  const Result successor = job.run(0);
  sleeper.signal(SIGCONT);
  CHECK(sleeper.wait().status == 1);
  job.check_finished(successor);
}

TEST_CASE("--overwrite replaces all of a compressed result of Hadoop's") {
  const Indexing job(1000);
  job.dir.write("out/_SUCCESS", "");
  job.dir.write("out/part-r-00007.gz", "");
  job.check_finished(job.run(0, {"--overwrite"}));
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
  CHECK(occurrences(result.err, "stopwords-1: No such file") == 1);
}
