#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "mrmpi/streaming/properties.hpp"

namespace mrmpi::streaming {

/// Both ends of a pipe. Children inherit neither.
class Pipe {
 public:
  enum End : std::uint8_t { reading, writing };

  Pipe();
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe();

  /// -1 once it is closed.
  int operator[](End end) const { return ends_[end]; }
  void close(End end);
  /// Closes the other end, and makes this one never block.
  void keep(End end);
  /// Asks for more room, which the system may refuse.
  void enlarge() const;

 private:
  std::array<int, 2> ends_{};
};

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

/// A child that leads a session of its own. Its whole process group is killed when this object is
/// destroyed, or when this process dies in any way. Signals start at their defaults, except that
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
  pid_t leader_ = 0;
};

}  // namespace mrmpi::streaming
