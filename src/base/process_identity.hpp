#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

namespace mrmpi {

/// Names a process beyond doubt, though process ids are reused. It reads and prints as one line.
struct ProcessIdentity {
  std::string host;
  /// The kernel's boot and the namespace, within which `pid` has its meaning.
  std::string pid_space;
  int pid = 0;
  int parent = 0;
  std::uint64_t start_ticks = 0;
};

std::ostream& operator<<(std::ostream& out, const ProcessIdentity& process);
std::istream& operator>>(std::istream& in, ProcessIdentity& process);

ProcessIdentity this_process();

enum class ProcessState : std::uint8_t {
  /// The process is on another host or in another namespace, or /proc hides it.
  unknown,
  alive,
  /// It runs, but its parent has gone.
  orphaned,
  dead,
};

ProcessState state_of(const ProcessIdentity& process);

}  // namespace mrmpi
