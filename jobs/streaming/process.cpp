#include "streaming/process.hpp"

#include <fmt/format.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <set>
#include <vector>

#include "mrmpi/detail/error.hpp"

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
  // The child tells the guardian itself, since the rank may be killed before it runs again.
  launch.guardian.toggle(getpid());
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
  const pid_t child = vfork();  // NOLINT(*unsafe-functions)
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

  if (child > 0) {
    launch.guardian.toggle(child);
    reap(child);
  }
  throw Error(
      fmt::format("{}{}", failure_on("run", launch.program, error).what(),
                  error == ENOENT ? "; check its #! line, which must not end in CRLF" : ""));
}

/// Kills all processes of a session, also those, such as timeout(1), that have left its leader's
/// group. It goes on until it finds no new one, since they may be forking.
void end_session(pid_t leader) {
  std::set<pid_t> killed;
  std::size_t known = 0;
  do {
    known = killed.size();
    std::error_code unknown;
    for (std::filesystem::directory_iterator at("/proc", unknown), end; at != end;
         at.increment(unknown)) {
      const auto pid = parse_number<pid_t>(at->path().filename().native());
      if (pid && getsid(*pid) == leader && killed.insert(*pid).second) kill(*pid, SIGKILL);
    }
  } while (killed.size() > known);
}

}  // namespace

Guardian::Guardian() : process_(fork()) {
  if (process_ < 0) fail_on("start", "a process to watch the commands");
  if (process_ > 0) {
    pipe_.close(Pipe::reading);
    std::signal(SIGPIPE, SIG_IGN);  // Writing to a child that has ended then gives EPIPE.
    std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, exit statuses would be lost.
    return;
  }
  setsid();
  for (const int signal : {SIGHUP, SIGINT, SIGTERM, SIGUSR1}) std::signal(signal, SIG_IGN);
  pipe_.close(Pipe::writing);
  std::set<pid_t> leaders;
  for (pid_t leader = 0; read(pipe_[Pipe::reading], &leader, sizeof leader) > 0;) {
    if (leaders.erase(leader) == 0) leaders.insert(leader);
  }
  std::ranges::for_each(leaders, end_session);
  _exit(0);
}

Guardian::~Guardian() {
  pipe_.close(Pipe::writing);
  reap(process_);
}

void Guardian::toggle(pid_t leader) const {
  while (write(pipe_[Pipe::writing], &leader, sizeof leader) < 0 && errno == EINTR) {
  }
}

ProcessGroup::ProcessGroup(const Launch& launch, std::array<int, 3> streams)
    : guardian_(launch.guardian), leader_(spawn(launch, streams)) {}

ProcessGroup::~ProcessGroup() {
  end_session(leader_);
  guardian_.toggle(leader_);
  reap(leader_);
}

std::optional<int> ProcessGroup::status() const {
  // The child stays unreaped, so that its number can't pass to a stranger before the kill.
  siginfo_t ending{};
  if (waitid(P_PID, static_cast<id_t>(leader_), &ending, WEXITED | WNOHANG | WNOWAIT) != 0) {
    fail_on("wait for", "a child process");
  }
  if (ending.si_pid == 0) return std::nullopt;
  return (ending.si_code == CLD_EXITED ? 1 : -1) * ending.si_status;
}

}  // namespace mrmpi::streaming
