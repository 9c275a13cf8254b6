#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iterator>
#include <map>
#include <sstream>
#include <thread>

#include "mrmpi/detail/error.hpp"

namespace mrmpi::test {

using namespace std::chrono_literals;

namespace {

Environment with_inherited(Environment extra) {
  std::map<std::string, std::string> by_name;
  const auto set = [&](const std::string& entry) {
    by_name[entry.substr(0, entry.find('='))] = entry;
  };
  for (char** entry = environ; *entry != nullptr; ++entry) set(*entry);
  for (const std::string& entry : extra) set(entry);
  extra.clear();
  for (const auto& [name, entry] : by_name) extra.push_back(entry);
  return extra;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Process::Process(Arguments argv, Environment extra) : program_(argv.at(0)) {
  Environment environment = with_inherited(std::move(extra));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams_.write("out", "").c_str(),
                                   O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams_.write("err", "").c_str(),
                                   O_WRONLY, 0);
  const int error = posix_spawnp(&pid_, program_.c_str(), &actions, nullptr,
                                 null_terminated(argv).data(), null_terminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_on("start", program_, error);
}

Process::~Process() {
  // SIGTERM first, so that mpirun takes its ranks with it.
  for (const int number : {SIGTERM, SIGKILL}) {
    signal(number);
    if (ends_within(10s)) break;
  }
}

std::vector<pid_t> Process::children() const {
  std::istringstream listed(run({"pgrep", "-P", std::to_string(pid_)}).out);
  return {std::istream_iterator<pid_t>(listed), {}};
}

bool Process::running() {
  if (int raw = 0; !status_ && ::waitpid(pid_, &raw, WNOHANG) == pid_) {
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  }
  return !status_;
}

void Process::signal(int number) {
  if (running()) ::kill(pid_, number);
}

bool Process::ends_within(std::chrono::seconds timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (running()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(2ms);
  }
  return true;
}

Result Process::wait(std::chrono::seconds timeout) {
  if (!ends_within(timeout)) {
    throw Error(program_ + " hangs; its stderr so far:\n" + streams_.read("err"));
  }
  return {*status_, streams_.read("out"), streams_.read("err")};
}

bool eventually(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + 1min;
  while (!holds() && std::chrono::steady_clock::now() < deadline) std::this_thread::sleep_for(5ms);
  return holds();
}

Result run(Arguments argv, Environment extra) {
  return Process(std::move(argv), std::move(extra)).wait();
}

}  // namespace mrmpi::test
