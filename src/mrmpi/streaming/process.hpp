#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>

#include "mrmpi/streaming/properties.hpp"

namespace mrmpi::streaming {

/// What to run.
struct Launch {
  /// Absolute.
  std::string program;
  /// Its words, from the program's name on.
  Strings words;
  Variables environment;
  /// Empty for this process's working folder.
  std::string folder;
};

/// A child that leads a session of its own. What it has started is killed with it when this object
/// is destroyed, or when this process dies in any way. Signals start at their defaults, except that
/// SIGUSR1 is ignored: a scheduler may send it to every process of a job.
class ProcessGroup {
 public:
  /// `streams` become its stdin, stdout and stderr.
  ProcessGroup(const Launch& launch, std::array<int, 3> streams);
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup();

  /// Nothing while the child runs. Then its exit status, or minus the signal that killed it.
  [[nodiscard]] std::optional<int> status();

 private:
  pid_t leader_ = 0;
  std::optional<int> status_;
};

}  // namespace mrmpi::streaming
