#include <sstream>

#include "cli/completion.hpp"
#include "cli/man_page.hpp"
#include "support/catch.hpp"
#include "support/jobs.hpp"
#include "support/report.hpp"

using namespace mrmpi::test;

namespace {

/// What bash offers for the last of `words`, a line each.
std::string offers(const std::string& script, Arguments words) {
  words.insert(words.begin(), {"bash", "-euc", R"(eval "$0"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    [[ $(complete -p "$1") =~ -F\ ([^ ]*) ]]
    "${BASH_REMATCH[1]}" "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    for each in "${COMPREPLY[@]}"; do eval "printf '%s\n' $each"; done)",
                               script});
  const Result result = run(words);
  return result.out + result.err;
}

/// The page as a terminal shows it, with any complaints of groff's.
std::string typeset(const std::string& page) {
  const TempDir dir;
  const Result result =
      run({"groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", dir.write("page", page)});
  REQUIRE(result.err.empty());
  return result.out;
}

}  // namespace

TEST_CASE("bash completes jobs, their own options and those options' choices") {
  const std::string script = mrmpi::test::mrmpi(0, {"--bash-completion"}).out;
  CHECK(offers(script, {"mrmpi", "in"}) == "index\ninvertedindex\n");
  CHECK(offers(script, {"mrmpi", "dedup", "--ex"}) == "--exact\n--exclude\n");
  CHECK(offers(script, {"mrmpi", "search", "out", "--c"}) == "--context\n");
  CHECK(offers(script, {"mrmpi", "index", "--case", ""}) == "keep\nlower\n");
  CHECK(offers(script, {"mrmpi", "sort", "--format", "=", "h"}) == "hdf5\n");
  CHECK(offers(script, {"mpirun", "-np", "4", "bin/mrmpi", "ngrams", "--mi"}) == "--min-count\n");
  for (const Arguments& files : {Arguments{"mrmpi", "sort", ""},
                                 {"mrmpi", "sort", "--scratch", "-"},
                                 {"mpirun", "in"},
                                 {"srun", "other", "in"}}) {
    CHECK(offers(script, files).empty());
  }
}

TEST_CASE("the man page has all that each --help has") {
  const std::string page = typeset(mrmpi::test::mrmpi(0, {"--man"}).out);
  for (const char* command : {"dedup", "index", "streaming", "search"}) {
    CHECK_THAT(page, ContainsSubstring("\n   " + std::string(command) + " "));
    std::istringstream help(mrmpi::test::mrmpi(0, {command, "--help"}).out);
    for (std::string line; std::getline(help, line);) {
      if (!line.starts_with("  --")) continue;
      CHECK_THAT(page, ContainsSubstring(line.substr(0, line.find("  ", 2))));
      CHECK_THAT(page, ContainsSubstring(line.substr(line.rfind("  ") + 2)));
    }
  }
}

TEST_CASE("a job's own words stay text in the man page and in completion") {
  const std::string odd = R"(.so "it's" \fB $(echo) `echo` *)";
  std::string value;
  const std::vector<mrmpi::Syntax> jobs = {
      {"my jobs", odd, odd, "IN", {{"Own", {{"--odd", &value, odd, {odd}}}}}}};
  CHECK(occurrences(typeset(mrmpi::man_page("my jobs", jobs, {})), odd) == 6);
  const std::string script = mrmpi::bash_completion("my jobs", jobs);
  CHECK(offers(script, {"my jobs", "."}) == odd + "\n");
  CHECK(offers(script, {"my jobs", odd, "--odd", ""}) == odd + "\n");
}
