#include "sharing/packed_input.hpp"

using namespace mrmpi::test;

namespace {

/// Runs a shell script in `dir`, in which `job` stands for invertedindex on three ranks.
Result run_script(const TempDir& dir, const std::string& script) {
  std::string launcher;
  for (const char* word : kMpirun) launcher += std::string(word) + ' ';
  return start_ranks(0, "sh",
                     {"-c",
                      R"(cd "$0"; p=$1; job() { )" + launcher +
                          R"(-np 3 "$p" invertedindex --reducers 2 "$@"; }; )" + script,
                      dir.path(), kMrmpiProgram})
      .wait();
}

}  // namespace

TEST_CASE("standard input is read as a file named -, whatever it is packed in", "[unsanitized]") {
  const auto [command, name] = GENERATE(table<std::string, std::string>(
      {{"cat", "-"}, {"gzip -1", "-"}, {"bzip2 -1", "-"}, {"tar -cz input", "-/input"}}));
  PackedInput job("packed", command, 1'500'000);
  job.document = name;
  job.check_right(run_script(job.dir, "job - out <packed"));
}

TEST_CASE("named pipes are read beside files, even if one program feeds them in turns") {
  const Indexing job(400'000);
  const Result result = run_script(job.dir, "mkfifo a b; tee a <input >b & job a b input out");
  INFO(result.err);
  CHECK((read_parts(job.out) ==
         model_parts("invertedindex", {{"a", job.text}, {"b", job.text}, {"input", job.text}}, 2)));
}

TEST_CASE("an empty pipe is an empty file") {
  const TempDir dir;
  REQUIRE(run_script(dir, "true | job - out").status == 0);
  CHECK(read_parts(dir / "out") == std::vector<std::string>(2));
}

TEST_CASE("--checkpoint refuses a pipe before it takes anything from it") {
  const TempDir dir;
  const Result result =
      run_script(dir, R"(echo kept | { "$p" wordcount --checkpoint - out; echo $?; cat; })");
  CHECK(result.out == "2\nkept\n");
  CHECK_THAT(result.err, ContainsSubstring("leave out --checkpoint"));
}
