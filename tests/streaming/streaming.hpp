#pragma once

#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "support/catch.hpp"
#include "support/jobs.hpp"
#include "support/report.hpp"

namespace mrmpi::test {

using Parts = std::vector<std::string>;

inline Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline const Arguments kByKeyFields = {"-partitioner",
                                       "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"};

inline Arguments sorted_by(const std::string& options) {
  return {"-D",
          "mapreduce.job.output.key.comparator.class="
          "org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator",
          "-D", "mapreduce.partition.keycomparator.options=" + options};
}

/// Runs streaming jobs from the folder `in` to the folder `out`.
struct Streaming {
  [[nodiscard]] Arguments command(const Arguments& flags) const {
    return Arguments{"streaming", "-input", dir / "in", "-output", dir / "out", "--overwrite"} +
           flags;
  }

  /// The parts of a job that must succeed.
  [[nodiscard]] Parts parts(const Arguments& flags, int ranks = 0) {
    last = mrmpi(ranks, command(flags));
    INFO(last.err);
    REQUIRE(last.status == 0);
    return read_parts(dir / "out");
  }

  /// The message of a job that must fail.
  [[nodiscard]] std::string failure(const Arguments& flags, int status = 1, int ranks = 0) const {
    const Result result = mrmpi(ranks, command(flags));
    INFO(result.err);
    CHECK(result.status == status);
    CHECK_FALSE(std::filesystem::exists(dir / "out/_SUCCESS"));
    return result.err;
  }

  /// A command that runs `body` in the test's folder.
  [[nodiscard]] std::string script(const std::string& body, const char* name = "script") const {
    return "sh " + dir.write(name, "cd " + dir.path().string() + '\n' + body + '\n');
  }
  [[nodiscard]] bool appears(const char* name) const {
    return eventually([&] { return std::filesystem::exists(dir / name); });
  }

  TempDir dir;
  Result last;
};

}  // namespace mrmpi::test
