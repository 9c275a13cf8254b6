#include "mrmpi/streaming/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>
#include <vector>

#include "mrmpi/base/error.hpp"
#include "mrmpi/base/file.hpp"
#include "mrmpi/streaming/pipe.hpp"

namespace mrmpi::streaming {

namespace {

std::vector<char*> pointers_to(const Strings& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// Runs between vfork and exec, so it makes only system calls. It returns if one fails.
void become(const Launch& launch, std::array<int, 3> streams, char** words, char** environment) {
  struct sigaction action {};
  for (int signal = 1; signal < NSIG; ++signal) {
    action.sa_handler = signal == SIGUSR1 ? SIG_IGN : SIG_DFL;
    sigaction(signal, &action, nullptr);
  }
  if (setsid() < 0 || (!launch.folder.empty() && chdir(launch.folder.c_str()) != 0)) return;
  for (std::size_t stream = 0; stream < streams.size(); ++stream) {
    if (dup2(streams[stream], static_cast<int>(stream)) < 0) return;
  }
#ifdef SYS_close_range
  syscall(SYS_close_range, streams.size(), ~0U, 0);  // MPI leaves some of its own inheritable.
#endif
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  execvpe(launch.program.c_str(), words, environment);
}

void reap(pid_t child) {
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

/// fork would copy the page tables of gigabytes, and posix_spawn can't make a signal ignored.
[[gnu::noinline]] pid_t spawn_blocked(const Launch& launch, std::array<int, 3> streams,
                                      char** words, char** environment, volatile int& error) {
  const pid_t child = vfork();  // NOLINT(*vfork)
  if (child == 0) {
    become(launch, streams, words, environment);
    error = errno;
    _exit(127);
  }
  if (child < 0) error = errno;
  return child;
}

pid_t spawn(const Launch& launch, std::array<int, 3> streams) {
  Strings variables;
  for (const auto& [name, value] : launch.environment) {
    variables.push_back(fmt::format("{}={}", name, value));
  }
  std::vector<char*> words = pointers_to(launch.words);
  std::vector<char*> environment = pointers_to(variables);

  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  volatile int error = 0;
  const pid_t child = spawn_blocked(launch, streams, words.data(), environment.data(), error);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (error == 0) return child;

  if (child > 0) reap(child);
  throw Error(
      fmt::format("{}{}", failure_on("run", launch.program, error).what(),
                  error == ENOENT ? "; check its #! line, which must not end in CRLF" : ""));
}

/// Reaches those, such as timeout(1), that have left the leader's group for one of their own.
void kill_session(pid_t leader) {
  std::error_code unknown;
  for (std::filesystem::directory_iterator at("/proc", unknown), end; at != end;
       at.increment(unknown)) {
    const auto pid = parse_hadoop_number<pid_t>(at->path().filename().native());
    if (pid && getsid(*pid) == leader) kill(*pid, SIGKILL);
  }
}

/// A shell that is told which groups are alive, and kills them when its pipe from this process
/// closes. That happens even after SIGKILL.
class Guardian {
 public:
  static Guardian& instance() {
    static Guardian guardian;
    return guardian;
  }
  Guardian(const Guardian&) = delete;
  Guardian& operator=(const Guardian&) = delete;

  void watch(pid_t leader) {
    groups_.insert(leader);
    report();
  }
  void forget(pid_t leader) {
    groups_.erase(leader);
    report();
  }

 private:
  Guardian() {
    static constexpr const char* kScript =
        "trap '' HUP INT TERM; while read -r line; do groups=$line; done; "
        "for id in $groups; do kill -s KILL -- -$id; pkill -KILL -s $id; done";
    std::signal(SIGPIPE, SIG_IGN);  // Writing to a child that has ended then gives EPIPE.
    std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, exit statuses would be lost.
    const File null("/dev/null", O_WRONLY);
    shell_ = spawn({"/bin/sh", {"sh", "-c", kScript}, {}, "/"},
                   {pipe_[Pipe::reading], null.descriptor(), null.descriptor()});
    pipe_.close(Pipe::reading);
  }
  ~Guardian() {
    pipe_.close(Pipe::writing);
    reap(shell_);
  }

  void report() const {
    const std::string line = fmt::format("{}\n", fmt::join(groups_, " "));
    while (write(pipe_[Pipe::writing], line.data(), line.size()) < 0 && errno == EINTR) {
    }
  }

  Pipe pipe_;
  pid_t shell_ = 0;
  std::set<pid_t> groups_;
};

}  // namespace

ProcessGroup::ProcessGroup(const Launch& launch, std::array<int, 3> streams) {
  Guardian& guardian = Guardian::instance();
  leader_ = spawn(launch, streams);
  guardian.watch(leader_);
}

ProcessGroup::~ProcessGroup() {
  kill(-leader_, SIGKILL);
  if (status_ != 0) kill_session(leader_);  // It is too slow for each of many small splits.
  Guardian::instance().forget(leader_);
  reap(leader_);
}

std::optional<int> ProcessGroup::status() {
  // The child stays unreaped, so that its number can't pass to a stranger before the kill.
  siginfo_t ending{};
  if (waitid(P_PID, static_cast<id_t>(leader_), &ending, WEXITED | WNOHANG | WNOWAIT) != 0) {
    fail_on("wait for", "a child process");
  }
  if (ending.si_pid != 0) status_ = (ending.si_code == CLD_EXITED ? 1 : -1) * ending.si_status;
  return status_;
}

}  // namespace mrmpi::streaming
