#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>

#include "streaming/pipe.hpp"
#include "streaming/properties.hpp"

namespace mrmpi::streaming {

/// A helper process that kills the children's sessions when this process dies, even by SIGKILL. It
/// is a fork, so make it before MPI starts.
class Guardian {
 public:
  Guardian();
  Guardian(const Guardian&) = delete;
  Guardian& operator=(const Guardian&) = delete;
  ~Guardian();

  /// The first call for a `leader` starts watching its session, and the second stops.
  void toggle(pid_t leader) const;

 private:
  Pipe pipe_;
  pid_t process_;
};

/// What to run.
struct Launch {
  const Guardian& guardian;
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
  [[nodiscard]] std::optional<int> status() const;

 private:
  const Guardian& guardian_;
  pid_t leader_;
};

}  // namespace mrmpi::streaming
