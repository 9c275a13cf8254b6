#include "streaming/child.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"
#include "text/lines.hpp"

namespace mrmpi::streaming {

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kReadBytes = 32 * kKiB;
constexpr std::chrono::microseconds kLongestWait = 50ms;
/// How long a process that a finished child left behind may hold its stdout open in silence.
constexpr auto kGrace = 2s;

/// Reads what is ready, without waiting, and returns its size. Closes the pipe at its end.
std::size_t read_some(Pipe& pipe, std::span<char> into) {
  if (pipe[Pipe::reading] < 0) return 0;
  const ssize_t count = read(pipe[Pipe::reading], into.data(), into.size());
  if (count < 0 && errno != EAGAIN && errno != EINTR) fail_on("read", "a child's pipe");
  if (count == 0) pipe.close(Pipe::reading);
  return count > 0 ? static_cast<std::size_t>(count) : 0;
}

}  // namespace

Child::Child(std::string title, const Launch& launch, const ChildRules& rules,
             const Context& context, Reader reader)
    : title_(std::move(title)),
      rules_(rules),
      context_(context),
      reader_(std::move(reader)),
      log_(rules.log, context),
      process_(launch, {stdin_[Pipe::reading], stdout_[Pipe::writing], stderr_[Pipe::writing]}),
      output_(new char[rules.line_bytes + kReadBytes + kPadding]) {
  stdin_.keep(Pipe::writing);
  stdout_.keep(Pipe::reading);
  stderr_.keep(Pipe::reading);
  stdin_.enlarge();
  stdout_.enlarge();
}

void Child::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t before = bytes.size();
    const bool is_deaf = stdin_[Pipe::writing] < 0;
    exchange(bytes, is_deaf ? 0us : kLongestWait);
    if (bytes.size() < before) continue;
    if (has_ended()) stdin_.close(Pipe::writing);
    if (is_deaf) return;
  }
}

void Child::finish() {
  stdin_.close(Pipe::writing);
  std::string_view nothing;
  // An exit wakes no pipe, but it tends to follow their ends within microseconds.
  std::chrono::microseconds patience = 50us;
  for (Clock::time_point heard = Clock::now();;) {
    const bool ended = has_ended();
    if (ended && stdout_[Pipe::reading] < 0) break;
    const bool is_open = stdout_[Pipe::reading] >= 0;
    if (!is_open) patience = std::min(2 * patience, kLongestWait);
    if (exchange(nothing, is_open ? kLongestWait : patience) || !ended) {
      heard = Clock::now();
    } else if (Clock::now() - heard > kGrace) {
      break;
    }
  }
  drain_log();
  if (held_ > 0) reader_({output_.get(), held_});
}

bool Child::exchange(std::string_view& input, std::chrono::microseconds patience) {
  context_.poll();
  std::array<pollfd, 3> pipes = {{{stdin_[Pipe::writing], POLLOUT, 0},
                                  {stdout_[Pipe::reading], POLLIN, 0},
                                  {stderr_[Pipe::reading], POLLIN, 0}}};
  const timespec timeout = {0, std::chrono::nanoseconds(patience).count()};
  const int ready = ppoll(pipes.data(), pipes.size(), &timeout, nullptr);
  if (ready < 0 && errno != EINTR) fail_on("wait for", title_);
  if (ready >= 0) silence_ = ready == 0 ? silence_ + patience : 0us;
  if (pipes[0].revents != 0) write_input(input);
  if (pipes[2].revents != 0) read_log();
  if (pipes[1].revents == 0) return false;
  // Emptying the pipe lets the child run on while we work.
  constexpr int kMostReads = 8;
  int reads = 0;
  while (reads < kMostReads && read_output()) ++reads;
  return reads > 0;
}

void Child::write_input(std::string_view& input) {
  const ssize_t count = ::write(stdin_[Pipe::writing], input.data(), input.size());
  if (count >= 0) {
    input.remove_prefix(static_cast<std::size_t>(count));
  } else if (errno == EPIPE) {
    stdin_.close(Pipe::writing);
  } else if (errno != EAGAIN && errno != EINTR) {
    fail_on("write to", title_);
  }
}

bool Child::read_output() {
  const std::size_t count = read_some(stdout_, {output_.get() + held_, kReadBytes});
  if (count == 0) return false;
  const std::string_view text(output_.get(), held_ + count);
  const std::size_t whole = whole_lines(text, std::max<std::size_t>(held_, 1) - 1);
  held_ = text.size() - whole;
  if (held_ > rules_.line_bytes) {
    throw Error(fmt::format(
        "{} wrote a line of over {}, starting \"{}\"; write shorter lines, or give more --memory",
        title_, format_size(rules_.line_bytes), printable(text.substr(whole), 24)));
  }
  if (whole > 0) {
    reader_({text.data(), whole});
    std::memmove(output_.get(), text.data() + whole, held_);
  }
  return true;
}

bool Child::read_log() {
  std::array<char, kReadBytes> bytes;  // NOLINT(*-member-init): filled before it is read
  const std::size_t count = read_some(stderr_, bytes);
  log_.add({bytes.data(), count});
  return count > 0;
}

void Child::drain_log() {
  // Enough for a full pipe, and no more: a process that was left behind may never stop.
  for (std::size_t bytes = 0; bytes <= kMiB && read_log();) bytes += kReadBytes;
  log_.finish();
}

bool Child::has_ended() {
  const std::optional<int> status = process_.status();
  if (!status && rules_.timeout > 0ms && silence_ > rules_.timeout) {
    throw AttemptFailed(fmt::format("{} neither read nor wrote for mapreduce.task.timeout, {} ms{}",
                                    title_, rules_.timeout.count(), log_.describe()));
  }
  if (!status || *status == 0 || !rules_.status_matters) return status.has_value();
  drain_log();
  const std::string ending =
      *status > 0 ? fmt::format("exited with status {}", *status)
                  : fmt::format("was killed by signal {} ({})", -*status, strsignal(-*status));
  throw AttemptFailed(fmt::format("{} {}{}", title_, ending, log_.describe()));
}

}  // namespace mrmpi::streaming
