#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/temp_dir.hpp"

namespace mrmpi::test {

using Arguments = std::vector<std::string>;
/// NAME=VALUE entries, which are added to this process's own and override them.
using Environment = std::vector<std::string>;

struct Result {
  /// The exit status, or 128 plus the number of the signal that ended the process.
  int status = 0;
  std::string out;
  std::string err;
};

/// A child process, started without a shell and with empty stdin. It never outlives this object.
class Process {
 public:
  /// The program, `argv[0]`, is looked up in PATH.
  explicit Process(Arguments argv, Environment extra = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t pid() const { return pid_; }
  /// Its own children at this moment: for mpirun, the ranks.
  [[nodiscard]] std::vector<pid_t> children() const;
  [[nodiscard]] bool running();
  [[nodiscard]] std::string errors_so_far() const { return streams_.read("err"); }
  /// Does nothing once the process has ended.
  void signal(int number);
  /// Throws if the process is still running after `timeout`, which is there to catch hangs.
  Result wait(std::chrono::seconds timeout = std::chrono::minutes(2));

 private:
  bool ends_within(std::chrono::seconds timeout);

  std::string program_;
  TempDir streams_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

/// Starts a Process and waits for it.
Result run(Arguments argv, Environment extra = {});

/// Waits until the condition holds. It gives up after a minute, which is only there to catch hangs.
bool eventually(const std::function<bool()>& holds);

}  // namespace mrmpi::test
