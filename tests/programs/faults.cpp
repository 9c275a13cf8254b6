// Stands between this program and the C library, and makes chosen calls go wrong:
//
//     FAULT="CALL N ACTION PATH_PART"     FAULT_RANK=R (default: every rank)
//
// The Nth call of open, pread, pwrite, fsync, close, rename or unlink on a path that contains
// PATH_PART meets the ACTION: a number is the errno to fail with, "kill" is SIGKILL, "pause" is
// SIGSTOP, and "stop" is SIGUSR1, after which such calls are slow, so that the job can't outrun the
// signal. "log" prints the process, offset and size of that call and all later ones, and "slow"
// delays them.

#undef _FORTIFY_SOURCE  // It defines some of these functions inline.

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdarg>
#include <filesystem>
#include <sstream>
#include <thread>

#include "base/environment.hpp"

namespace {

struct Fault {
  Fault() {
    const auto rank = mrmpi::environment_number("FAULT_RANK");
    if (rank && *rank != mrmpi::environment_number("PMIX_RANK").value_or(0)) return;
    std::istringstream(std::string(mrmpi::environment_text("FAULT").value_or(""))) >> call >>
        countdown >> action >> path_part;
  }

  std::string call;
  long countdown = 0;
  std::string action;
  std::string path_part;
};

/// Whether the call is to fail, with errno set.
bool strikes(std::string_view call, int descriptor, const char* name = nullptr, off_t offset = 0,
             size_t size = 0) {
  static Fault& fault = *new Fault;  // Never destroyed: libraries close files after main().
  if (call != fault.call) return false;
  std::error_code no_file;
  const std::string path =
      name != nullptr
          ? name
          : std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), no_file);
  if (path.find(fault.path_part) == std::string::npos || --fault.countdown > 0) return false;
  if (fault.action == "log") return dprintf(1, "%d %ld %zu\n", getpid(), offset, size) < 0;
  if (fault.action == "stop" || fault.action == "slow") {
    if (fault.action == "stop") std::raise(SIGUSR1);
    std::this_thread::sleep_for(std::chrono::milliseconds(40));
    return false;
  }
  if (fault.countdown < 0) return false;
  if (fault.action == "kill" || fault.action == "pause") {
    std::raise(fault.action == "kill" ? SIGKILL : SIGSTOP);
    return false;
  }
  errno = std::stoi(fault.action);
  return true;
}

template <class Function>
Function* real(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  return strikes("open", -1, path) ? -1 : real(open, "open")(path, flags, mode);
}

ssize_t pread(int descriptor, void* bytes, size_t size, off_t offset) {
  return strikes("pread", descriptor, nullptr, offset, size)
             ? -1
             : real(pread, "pread")(descriptor, bytes, size, offset);
}

ssize_t pwrite(int descriptor, const void* bytes, size_t size, off_t offset) {
  return strikes("pwrite", descriptor, nullptr, offset, size)
             ? -1
             : real(pwrite, "pwrite")(descriptor, bytes, size, offset);
}

int fsync(int descriptor) {
  return strikes("fsync", descriptor) ? -1 : real(fsync, "fsync")(descriptor);
}

int close(int descriptor) {
  return strikes("close", descriptor) ? -1 : real(close, "close")(descriptor);
}

int rename(const char* from, const char* to) noexcept {
  return strikes("rename", -1, to) ? -1 : real(rename, "rename")(from, to);
}

int unlink(const char* path) noexcept {
  return strikes("unlink", -1, path) ? -1 : real(unlink, "unlink")(path);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
