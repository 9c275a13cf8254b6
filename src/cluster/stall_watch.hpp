#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "cluster/post.hpp"

namespace mrmpi {

/// Tells the user which rank the job is waiting for. While the ranks' sums are held up, each rank
/// calls the next one, and names it if it doesn't answer.
class StallWatch {
 public:
  using Clock = std::chrono::steady_clock;

  /// Collective.
  StallWatch(Post& post, MPI_Comm world, std::size_t rank, std::size_t ranks);

  /// Call it often, with how long this rank has been waiting for a sum.
  void tend(Clock::duration held_up);

 private:
  Post& post_;
  std::size_t next_rank_;
  std::string next_host_;
  Clock::time_point called_at_;
  /// Set while a call is unanswered: how long after `called_at_` the next warning is due.
  std::optional<Clock::duration> patience_;
};

}  // namespace mrmpi
