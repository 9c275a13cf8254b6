#pragma once

// Runs jobs in a unit test, with no mpirun. Link the test with mrmpi::mrmpi.

#include "mrmpi/pipeline.hpp"

namespace mrmpi {

/// Its counters and totals are the sums over all steps.
struct TestResult : Outcome {
  /// The bytes of each of OUTPUT's parts, and of those of each named output.
  std::vector<std::string> parts;
  std::map<std::string, std::vector<std::string>> outputs;

  /// The lines of all `parts` in turn, without their ends.
  [[nodiscard]] std::vector<std::string> lines() const;
};

TestResult test_command(const Command& command, const std::vector<std::string>& inputs,
                        const Arguments& options);

/// Runs a job, a chain or a pipeline on the real engine, in this process. Each of `inputs` is the
/// text of one INPUT file. A failure throws the Error that a user would be shown.
template <class... Classes>
TestResult test_job(const std::vector<std::string>& inputs, const Arguments& options = {}) {
  return test_command(make_command<Classes...>("test", ""), inputs, options);
}

}  // namespace mrmpi
