#include "cluster/stall_watch.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/mpi/exception.hpp>

#include "base/process_identity.hpp"

namespace mrmpi {

using namespace std::chrono_literals;

namespace {

constexpr auto kBetweenCalls = 2s;
constexpr auto kFirstPatience = 8s;

}  // namespace

StallWatch::StallWatch(Post& post, MPI_Comm world, std::size_t rank, std::size_t ranks)
    : post_(post), next_rank_((rank + 1) % ranks) {
  std::array<char, 256> host{};
  this_process().host.copy(host.data(), host.size() - 1);
  BOOST_MPI_CHECK_RESULT(
      MPI_Sendrecv_replace,
      (host.data(), host.size(), MPI_BYTE, static_cast<int>((rank + ranks - 1) % ranks), 0,
       static_cast<int>(next_rank_), 0, world, MPI_STATUS_IGNORE));
  next_host_ = host.data();
}

void StallWatch::tend(Clock::duration held_up) {
  while (const std::optional<Letter> call = post_.receive(Topic::call)) {
    post_.send(call->rank, Topic::present, {});
  }
  if (post_.receive(Topic::present)) patience_.reset();
  if (held_up < kBetweenCalls) return;

  const Clock::duration waited = Clock::now() - called_at_;
  if (!patience_ && waited > kBetweenCalls) {
    post_.send(next_rank_, Topic::call, {});
    called_at_ += waited;
    patience_ = kFirstPatience;
  } else if (patience_ && waited > *patience_) {
    tell_user(
        fmt::format("warning: rank {} on {} has stalled for {} s, and the job is waiting for it",
                    next_rank_, printable(next_host_), waited / 1s));
    patience_ = 2 * waited;
  }
}

}  // namespace mrmpi
