#include "core/job_call.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "base/counters.hpp"
#include "base/totals.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {

namespace {

constexpr std::array kCrashSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

// NOLINTBEGIN(*-non-const-global-variables): for the handlers
const std::function<std::string()>* doing_now = nullptr;
std::array<struct sigaction, NSIG> earlier_actions;
// NOLINTEND(*-non-const-global-variables)

void on_crash(int signal, siginfo_t* info, void* /*context*/) {
  if (const auto* doing = std::exchange(doing_now, nullptr)) {
    alarm(5);  // The message takes memory, and the crash may have left the allocator locked.
    const bool may_be_view = signal == SIGSEGV && info->si_code == SEGV_ACCERR;
    tell_user(fmt::format("the job crashed: {} (while {}){}", strsignal(signal), (*doing)(),
                          may_be_view
                              ? "; if it keeps views of more values or words than a 32nd of "
                                "--memory holds, copy them or give more"
                              : ""));
    alarm(0);
  }
  sigaction(signal, &earlier_actions[static_cast<std::size_t>(signal)], nullptr);
  std::raise(signal);
}

void on_exit_call() {
  if (doing_now == nullptr) return;
  tell_user(fmt::format("the job called exit() (while {}); throw an exception to end it",
                        (*doing_now)()));
  _exit(static_cast<int>(ExitStatus::failure));
}

/// While one exists, a crash or an exit says what the job was doing.
struct Watch {
  explicit Watch(const std::function<std::string()>& doing) {
    [[maybe_unused]] static const int installed = [] {
      static std::array<char, 256 * 1024> stack;  // The crash may be an overflow of the usual one.
      const stack_t alternate = {stack.data(), 0, stack.size()};
      sigaltstack(&alternate, nullptr);
      struct sigaction action {};
      action.sa_sigaction = on_crash;
      action.sa_flags = SA_SIGINFO | SA_ONSTACK;
      for (const int signal : kCrashSignals) {
        sigaction(signal, &action, &earlier_actions[static_cast<std::size_t>(signal)]);
      }
      return std::atexit(on_exit_call);
    }();
    doing_now = &doing;
  }
  ~Watch() { doing_now = nullptr; }
};

}  // namespace

Counters call_job(Task& task, unsigned attempts, const std::function<void()>& work,
                  const std::function<void()>& undo, const std::function<std::string()>& doing) {
  const auto explain = [&](const std::exception& error) {
    const std::string tries = task.attempt > 0 ? fmt::format(", attempt {}", task.attempt + 1) : "";
    return fmt::format("{} (while {}{})", error.what(), doing(), tries);
  };
  const Watch watch(doing);
  // Earlier calls have returned their warnings. Kept here, they would slow every later call.
  std::erase_if(task.counters, is_warning);
  std::string last_failure;
  for (task.attempt = 0;; ++task.attempt) {
    // The counters stay where they are, since the job may keep references to them.
    for (auto& [name, count] : task.counters) count = 0;
    for (auto& [name, total] : task.totals) total = {};
    try {
      work();
      break;
    } catch (const AttemptFailed& error) {
      last_failure = explain(error);
      if (task.attempt + 1 >= attempts) throw Error(last_failure);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const Error& error) {
      throw Error(explain(error), error.status());
    } catch (const std::exception& error) {
      throw Error(explain(error));
    }
    undo();
  }
  if (task.attempt > 0) tell_user("warning: a further attempt succeeded, after " + last_failure);
  Counters counters = task.counters;
  for (const auto& [name, total] : task.totals) Totals::add_to(counters, name, total);
  return counters;
}

}  // namespace mrmpi
