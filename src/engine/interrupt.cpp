#include "engine/interrupt.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace mrmpi {

namespace {

const RemoveOnInterrupt* armed = nullptr;  // NOLINT(*-non-const-global-variables): for the handler

/// A handler can't allocate memory, so a shell does the work. $1 is OUTPUT/_temporary/WORK/FOLDER.
constexpr const char* kScript = R"(
  exec 2>/dev/null
  rm -rf -- "$1" || { chmod -R u+rwx -- "$1"; rm -rf -- "$1"; }
  rmdir -- "${1%/*}" && rm -f -- "${1%/*/*}"/owner-* && rmdir -- "${1%/*/*}" "$2")";

}  // namespace

RemoveOnInterrupt::RemoveOnInterrupt(const std::filesystem::path& folder,
                                     const std::filesystem::path& top, bool removes)
    : folder_(folder), top_(top), removes_(removes) {
  armed = this;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;  // as under nohup
    action.sa_handler = handle;
    sigfillset(&action.sa_mask);
    sigaction(signal, &action, nullptr);
    signals_.push_back(signal);
  }
}

RemoveOnInterrupt::~RemoveOnInterrupt() {
  for (const int signal : signals_) std::signal(signal, SIG_DFL);
}

void RemoveOnInterrupt::handle(int signal) {
  // The main thread must stand still, or it would go on making files.
  if (gettid() != getpid()) return static_cast<void>(tgkill(getpid(), getpid(), signal));
  const char* const folder = armed->folder_.c_str();
  const char* const top = armed->top_.c_str();
  if (!armed->removes_) {
    for (int naps = 0; naps < 200 && access(folder, F_OK) == 0; ++naps) usleep(10'000);
  } else if (const pid_t shell = vfork(); shell == 0) {  // NOLINT(*unsafe-functions)
    setsid();
    execl("/bin/sh", "sh", "-c", kScript, "sh", folder, top, nullptr);
    _exit(1);
  } else if (shell > 0) {
    waitpid(shell, nullptr, 0);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace mrmpi
