#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "mrmpi/api/any_job.hpp"

namespace mrmpi {

/// Jobs that run one after another, each reading the parts of the one before.
using Chain = std::vector<std::unique_ptr<AnyJob>>;

/// A subcommand that runs jobs.
struct Command {
  std::string name;
  /// One line for --help.
  std::string summary;
  std::function<Chain()> make_jobs;
};

/// The commands that MRMPI_JOB has registered.
std::vector<Command>& commands();

template <class... Jobs>
bool register_command(const char* name, const char* summary) {
  commands().push_back({name, summary, [] {
                          Chain chain;
                          (chain.push_back(std::make_unique<Jobs>()), ...);
                          return chain;
                        }});
  return true;
}

/// The whole program: runs the command that the arguments name, and returns the exit status.
int run(int argc, char** argv);

}  // namespace mrmpi

#define MRMPI_JOIN_AGAIN(a, b) a##b
#define MRMPI_JOIN(a, b) MRMPI_JOIN_AGAIN(a, b)

/// Makes a job, or a chain of several, the subcommand `name`.
#define MRMPI_JOB(name, summary, ...)                                   \
  [[maybe_unused]] static const bool MRMPI_JOIN(registered, __LINE__) = \
      ::mrmpi::register_command<__VA_ARGS__>(name, summary)
