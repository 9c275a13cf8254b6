#pragma once

#include <array>
#include <boost/mpi/communicator.hpp>
#include <chrono>
#include <cstdint>
#include <functional>

namespace mrmpi {

/// A chain of non-blocking sums that runs beside the work. Each round tells every rank how many
/// are still busy, have failed or were asked to stop, and how far they have got.
class Pulse {
 public:
  enum class Outcome : std::uint8_t { all_succeeded, some_failed, no_answer };

  using Clock = std::chrono::steady_clock;
  /// Work that the pulse calls every few milliseconds, with the age of the present round. In
  /// finish(), this rank counts as busy for as long as the chore returns true.
  using Chore = std::function<bool(Clock::duration round_age)>;

  Pulse(MPI_Comm world, Chore chore) : world_(world), chore_(std::move(chore)) {}

  /// Keeps the chain moving while this rank works. False once a rank is known to have failed.
  bool beat(std::uint64_t progress);
  /// Collective. Sleeps until no rank is busy, and returns whether any has failed. If this rank has
  /// `failed`, it waits five seconds at most, and then returns no_answer.
  Outcome finish(bool failed);

  void watch(std::function<void(std::uint64_t)> watcher);
  [[nodiscard]] bool stop_requested() const { return known_[kStopping] > 0; }

  /// See World::set_backlog.
  void set_backlog(std::uint64_t count) {
    backlog_ = count;
    if (!has_beaten_) known_[kBacklog] = 1;  // The last sum is from before this work.
  }
  [[nodiscard]] bool any_backlog() const { return known_[kBacklog] > 0; }

 private:
  enum Field : std::uint8_t { kBusy, kFailed, kStopping, kProgress, kBacklog, kFields };
  using Sums = std::array<std::uint64_t, kFields>;

  void start_round(bool busy, bool failed);
  bool round_is_over();

  MPI_Comm world_;
  Chore chore_;
  MPI_Request round_ = MPI_REQUEST_NULL;
  Sums summing_{};
  Sums known_{};
  std::uint64_t progress_ = 0;
  std::function<void(std::uint64_t)> watcher_;
  std::uint64_t backlog_ = 0;
  /// Whether a round has started since the last finish().
  bool has_beaten_ = false;
  Clock::time_point round_start_;
  Clock::time_point next_beat_;
  Clock::time_point next_chore_;
};

/// Sleeps for a time that grows with the wait so far: a short wait ends promptly, and a long one
/// costs no CPU.
void nap_after(std::chrono::nanoseconds waited);

}  // namespace mrmpi
