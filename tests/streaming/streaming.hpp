#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/jobs.hpp"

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

  TempDir dir;
  Result last;
};

inline std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

}  // namespace mrmpi::test
