#include "support/catch.hpp"
#include "support/jobs.hpp"

using namespace mrmpi::test;
namespace fs = std::filesystem;

namespace {

void require_success(const Result& result) {
  INFO(result.out << result.err);
  REQUIRE(result.status == 0);
}

/// Installs, then moves the tree, so that nothing can rely on the prefix it was given.
fs::path install_in(const TempDir& dir) {
  require_success(run({kCmake, "--install", kBuildDir, "--prefix", dir / "first"}));
  fs::rename(dir / "first", dir / "prefix");
  return dir / "prefix";
}

}  // namespace

TEST_CASE("the installed program runs, and has its Slurm script, man page and completion") {
  const TempDir dir;
  const fs::path prefix = install_in(dir);
  const Arguments job = {"wordcount", dir.write("in.txt", "b a b"), dir / "out"};
  require_success(start_ranks(2, prefix / "bin/mrmpi", job).wait());
  CHECK(sorted_lines(dir / "out") == std::vector<std::string>{"a\t1", "b\t2"});
  for (const char* file :
       {"mrmpi/slurm/mrmpi.sbatch", "man/man1/mrmpi.1", "bash-completion/completions/mrmpi"}) {
    CHECK(fs::file_size(prefix / "share" / file) > 0);
  }
}

TEST_CASE("the tools don't load MPI, and no job uses MPI-IO") {
  const TempDir dir;
  const Result job = mrmpi::test::mrmpi(0, {"invertedindex", dir.write("in", "a"), dir / "out"},
                                        {"LD_DEBUG=libs"});
  CHECK_THAT(job.err, ContainsSubstring("libmpi.so"));
  for (const Arguments& tool : {Arguments{"cat", dir / "out"}, {"search", dir / "out", "a"}}) {
    const Result result = mrmpi::test::mrmpi(0, tool, {"LD_DEBUG=libs"});
    CHECK(result.status == 0);
    CHECK_THAT(result.err, !ContainsSubstring("libmpi"));
  }
  const Result symbols = run({"sh", "-c", R"(nm -Du "$0"/lib*/libmrmpi-engine.so)", kBuildDir});
  CHECK_THAT(symbols.out, ContainsSubstring("MPI_Alltoallv") && !ContainsSubstring("MPI_File"));
}

TEST_CASE("few headers are installed, and they need no library but Boost") {
  const TempDir dir;
  const fs::path prefix = install_in(dir);
  REQUIRE(fs::exists(prefix / "include/mrmpi/job.hpp"));
  CHECK(std::ranges::count_if(fs::recursive_directory_iterator(prefix / "include"),
                              [](const auto& entry) { return entry.is_regular_file(); }) <= 25);
  const Result found = run(
      {"grep", "-rE", "^#include <(boost/mpi|mpi|CLI|fmt|hwy|unicode|simdjson|nlohmann|xxh|hdf5)",
       prefix / "include"});
  CHECK(found.out + found.err == "");
}

TEST_CASE("the tutorial's job builds outside the checkout, and runs on 3 ranks") {
  const TempDir dir;
  const fs::path prefix = install_in(dir);
  fs::copy(fs::path(kSourceDir) / "docs/tutorial", dir / "job");
  require_success(run({kCmake, "-S", dir / "job", "-B", dir / "build", "-G", kCmakeGenerator,
                       "-DCMAKE_PREFIX_PATH=" + prefix.string()}));
  require_success(run({kCmake, "--build", dir / "build"}));
  const Arguments job = {"temperatures", dir / "job/readings.txt", dir / "out"};
  require_success(start_ranks(3, dir / "build/temperatures", job).wait());
  std::string text;
  for (const std::string& line : sorted_lines(dir / "out")) text += line + "\n";
  CHECK(text == dir.read("job/expected.txt"));
}
