// What a job may remove from OUTPUT, and when.

#include <unistd.h>

#include <csignal>
#include <fstream>

#include "faults/indexing.hpp"

using namespace mrmpi::test;
namespace fs = std::filesystem;

TEST_CASE("OUTPUT is refused unless it is missing, empty, or a result to overwrite") {
  const Indexing job(1000);
  const auto earlier = job.make_earlier_result();
  const Result refused = job.run(2);
  CHECK(refused.status == 1);
  CHECK(occurrences(refused.err, "give --overwrite") == 1);
  CHECK_THAT(refused.err, ContainsSubstring("If it is an INPUT, add an OUTPUT"));
  CHECK(read_parts(job.out) == earlier);

  job.dir.write("out/notes", "mine");
  job.dir.write("out/_meta/notes", "mine");
  CHECK(job.run(0, {"--overwrite"}).status == 0);
  CHECK(job.has_right_parts());
  CHECK(job.dir.read("out/notes") + job.dir.read("out/_meta/notes") == "minemine");
}

TEST_CASE("another program's files are never touched, and --overwrite isn't advised") {
  const auto names =
      GENERATE(values<mrmpi::Names>({{"notes"},
                                     {"_SUCCESS", "part-r-00000", ".part-r-00000.crc"},
                                     {"_SUCCESS", "part-00000-1f3a-c000.parquet"},
                                     {"_temporary/0/_temporary/attempt_1/part-r-00000"},
                                     {"_temporary"},
                                     {"_meta/result.json", "part-r-00000"}}));
  CAPTURE(names);
  const Indexing job(1000);
  for (const std::string& name : names) job.dir.write("out/" + name, "{}");
  const auto before = snapshot(job.out);
  for (const Arguments& options : {Arguments{}, {"--overwrite"}}) {
    const Result result = job.run(0, options);
    CHECK(result.status == 1);
    CHECK_THAT(result.err,
               ContainsSubstring("choose another") && !ContainsSubstring("--overwrite"));
    CHECK(snapshot(job.out) == before);
  }
}

TEST_CASE("--overwrite never removes an input, even behind a link") {
  const Indexing job(1000);
  const auto earlier = job.make_earlier_result();
  fs::remove(job.dir / "input");
  fs::create_symlink(job.dir / "out/part-r-00002", job.dir / "input");
  CHECK_THAT(job.run(2, {"--overwrite"}).err, ContainsSubstring("would remove the input"));
  CHECK(read_parts(job.out) == earlier);
}

TEST_CASE("only --overwrite lets another command discard saved work") {
  const Indexing job(400'000);
  REQUIRE(job.run(0, {"--checkpoint"}, fault("pwrite 1 stop part-r-")).status == 75);
  const std::string input = job.dir / "input";
  for (Arguments command : {Arguments{"positionindex", "--checkpoint", "--case", "keep", input},
                            {"positionindex", "--checkpoint", "--reducers", "3", input},
                            {"positionindex", "--checkpoint", job.dir.write("other", "text")},
                            {"positionindex", "--checkpoint", input + "-mistyped"},
                            {"positionindex", "--checkpoint", "--overwrite", input + "-mistyped"},
                            {"positionindex", input},
                            {"places", "--checkpoint", input}}) {
    CAPTURE(command);
    command.push_back(job.out);
    CHECK(test_jobs(0, command).status == 1);
  }
  SECTION("so the first command still continues") {
    job.check_finished(job.run(2, {"--checkpoint"}));
    CHECK(counter(job.out, "bytes_read") == 0);
  }
  SECTION("and then all is mapped again") {
    job.check_finished(job.run(2, {"--overwrite"}));
    CHECK(counter(job.out, "bytes_read") >= job.text.size());
  }
}

TEST_CASE("an --overwrite that couldn't finish is refused before any input is read") {
  const Indexing job(1000);
  job.make_earlier_result();
  Arguments command = {kTestJobsProgram, "obey", "--overwrite", job.dir.write("throw", "throw"),
                       job.out};
  SECTION("a write-protected part") {
    fs::permissions(job.dir / "out/part-r-00001", fs::perms::owner_read);
  }
  SECTION("a colleague's result in a folder that is open to all") {
    if (geteuid() != 0) {
      WARN("skipped: needs root");
      return;
    }
    fs::permissions(job.dir.path(), fs::perms::all);
    fs::permissions(job.out, fs::perms::all | GENERATE(fs::perms::none, fs::perms::sticky_bit));
    // The capability lets this other user read a build in a private folder.
    command.insert(command.begin(),
                   {"setpriv", "--reuid=65534", "--clear-groups", "--inh-caps=+dac_read_search",
                    "--ambient-caps=+dac_read_search"});
  }
  const auto before = snapshot(job.out);
  const Result result = start_ranks(0, command[0], {command.begin() + 1, command.end()}).wait();
  CHECK_THAT(result.err, ContainsSubstring("--overwrite can't replace"));
  CHECK(snapshot(job.out) == before);
  CHECK_FALSE(fs::exists(job.dir / "out/_temporary"));
}

TEST_CASE("a commit that fails at any rename puts the earlier result back") {
  const Indexing job(1000);
  job.make_earlier_result();
  const auto before = snapshot(job.out);
  int failures = 0;
  while (job.run(0, {"--overwrite"}, fault("rename " + std::to_string(++failures) + " 13 /out"))
             .status != 0) {
    CAPTURE(failures);
    REQUIRE((snapshot(job.out) == before));
  }
  CHECK(failures > 20);
  CHECK(job.has_right_parts());
}

TEST_CASE("a replaced result is no more readable than the one before") {
  const Indexing job(1000);
  job.make_earlier_result();
  const auto secret = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(job.dir / "out/part-r-00002", secret);
  job.check_finished(job.run(2, {"--overwrite"}));
  for (const auto& [path, bytes] : snapshot(job.out)) {
    CAPTURE(path);
    CHECK((bytes.empty() || fs::status(path).permissions() == secret));
  }
}

TEST_CASE("Ctrl-C, or a scheduler's TERM, leaves nothing but saved work") {
  const auto [ranks, signal] = GENERATE(table<int, int>({{0, SIGINT}, {0, SIGTERM}, {2, SIGINT}}));
  const bool saves = GENERATE(false, true);
  CAPTURE(ranks, signal, saves);
  const Indexing job(1000);
  Arguments command = {"obey", job.dir.write("hang", "hang\n"), job.out};
  if (saves) command.emplace_back("--checkpoint");
  // A shell starts its background jobs, and so perhaps these tests, with SIGINT ignored.
  std::signal(SIGINT, SIG_DFL);
  Process process = start_ranks(ranks, kTestJobsProgram, command);
  const auto has_started = [&] {
    return run({"sh", "-c", R"(ls -d "$0"/_temporary/*/unsaved/job-0)", job.out}).status == 0;
  };
  while (!has_started()) REQUIRE(process.running());
  process.signal(signal);
  CHECK(process.wait().status != 0);
  // The cleaning up may outlast mpirun.
  CHECK(eventually([&, saves = saves] { return !has_started() && fs::exists(job.out) == saves; }));
}

TEST_CASE("a result whose manifest is damaged is replaced, and the user's files beside it stay") {
  const Indexing job(1000);
  job.make_earlier_result();
  job.dir.write("out/_meta/result.json", "{");
  const mrmpi::Names mine = {"out/part-r-00000.bak", "out/_meta/NOTES"};
  for (const std::string& name : mine) job.dir.write(name, "mine");
  REQUIRE(job.run(0, {"--overwrite"}).status == 0);
  for (const std::string& name : mine) CHECK(fs::remove(job.dir / name));
  CHECK(job.has_right_parts());
}

TEST_CASE("saved work stays protected if the record of its command is damaged") {
  const Indexing job(400'000);
  REQUIRE(job.run(0, {"--checkpoint"}, fault("pwrite 1 stop part-r-")).status == 75);
  const fs::path temporary = job.dir / "out/_temporary";
  std::ofstream(temporary / mrmpi::names_in(temporary).back() / "saved/command") << "damaged";
  CHECK(test_jobs(0, {"places", "--checkpoint", job.dir / "input", job.out}).status == 1);
  job.check_finished(job.run(0, {"--checkpoint"}));
  CHECK(counter(job.out, "bytes_read") == 0);
}

TEST_CASE("a number of parts that was refused doesn't stick to OUTPUT") {
  const TempDir dir;
  Arguments command = {"places",    "--checkpoint",     "--memory=32M", dir.write("f", "a"),
                       dir / "out", "--reducers=200000"};
  CHECK(test_jobs(0, command).status == 1);
  command.pop_back();
  CHECK(test_jobs(0, command).status == 0);
}
