#pragma once

#include <algorithm>
#include <sstream>

#include "support/catch.hpp"
#include "support/jobs.hpp"

namespace mrmpi::test {

class Searched {
 public:
  /// Runs a job on the folder "in".
  void index(Arguments job) const {
    job.insert(job.end(), {"--overwrite", dir / "in", dir / "out"});
    REQUIRE(mrmpi(0, job).status == 0);
  }
  [[nodiscard]] Result search(Arguments arguments) const {
    arguments.insert(arguments.begin(), {"search", dir / "out"});
    return mrmpi(0, arguments);
  }
  /// The names that match, each followed by a space.
  [[nodiscard]] std::string names(const std::string& query) const {
    const Result result = search({query});
    REQUIRE(result.status == 0);
    std::istringstream lines(result.out);
    std::string found;
    for (std::string line; std::getline(lines, line);)
      found += line.substr(0, line.find('\t')) + " ";
    return found;
  }
  /// The same for names of one letter, sorted and joined.
  [[nodiscard]] std::string sorted_names(const std::string& query) const {
    std::string found = names(query);
    std::erase(found, ' ');
    std::ranges::sort(found);
    return found;
  }
  void refuses(const Arguments& arguments, int status, const std::string& advice) const {
    const Result result = search(arguments);
    CHECK_THAT(result.err, ContainsSubstring(advice));
    CHECK(result.status == status);
    CHECK(result.out.empty());
  }

  TempDir dir;
};

}  // namespace mrmpi::test
