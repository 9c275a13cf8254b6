#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <variant>

#include "cluster/world.hpp"
#include "core/source.hpp"

namespace mrmpi {

/// One rank's work in a phase in which ranks help each other, with no master.
///
/// A rank starts with its own share of the bundles. Once it has none left, it asks one rank after
/// another for more. A rank that is asked gives away the end of its queue: so much that, at the
/// speeds seen so far, both would finish together. If it is reading a stream, it sends a parcel of
/// its text.
class WorkQueue {
 public:
  /// A bundle to read, or the bytes of a Parcel.
  using Work = std::variant<Bundle, std::string>;

  /// All ranks make theirs before World::together, and destroy it after.
  WorkQueue(World& world, std::span<const Bundle> all);
  WorkQueue(const WorkQueue&) = delete;
  WorkQueue& operator=(const WorkQueue&) = delete;
  ~WorkQueue();

  /// Returns this rank's next work. Call it only when the previous work is done. It returns nothing
  /// when no rank has work to spare, or the job is stopping.
  std::optional<Work> next();

  /// Whether next() will have to ask another rank.
  [[nodiscard]] bool is_empty() const { return bundles_.empty(); }

  /// Says whether the stream that this rank is reading can be sent on. While it can, ranks that ask
  /// for work are kept waiting for a parcel.
  void offer_parcels(bool can_send);
  [[nodiscard]] bool parcel_is_wanted() const { return !waiting_.empty(); }
  /// Moves `bytes` to the rank that has waited longest. If none still waits, it returns false and
  /// leaves `bytes` as they are.
  bool send_parcel(std::string& bytes);

 private:
  using Clock = std::chrono::steady_clock;

  struct Question {
    /// See speed().
    double speed = 0;
    /// How much more weight the asking rank can take before it has done clearly more than its
    /// share.
    double room = 0;

    auto packed() { return std::tie(speed, room); }
  };

  struct Answer {
    std::vector<Bundle> bundles;
    /// Whether it is worth asking this rank again.
    bool has_more = false;

    auto packed() { return std::tie(bundles, has_more); }
  };

  /// Weight a second, or 0 before any bundle is done.
  [[nodiscard]] double speed() const;
  [[nodiscard]] bool has_backlog() const;
  void answer_letters();
  std::vector<Bundle> give_away(Question question);
  void publish_backlog();
  void ask();
  /// Waits for the answer to ask(). Bundles join the queue, and a parcel is returned.
  std::optional<std::string> await_answer();

  World& world_;
  std::deque<Bundle> bundles_;
  std::optional<Bundle> present_;
  Clock::time_point started_ = Clock::now();
  std::uint64_t weight_done_ = 0;
  Clock::duration time_taken_{};
  double mean_weight_;
  /// How often this rank has given bundles away, less how often it has received some. It may wrap
  /// below zero, but its sum over the ranks is the number of gifts on their way.
  std::uint64_t gifts_ = 0;
  Clock::time_point gave_at_;

  bool offers_parcels_ = false;
  std::deque<std::pair<std::size_t, Clock::time_point>> waiting_;

  /// Stepping by `stride_` reaches every rank, in an order of this rank's own.
  std::size_t stride_;
  std::size_t asked_rank_;
  bool is_asking_ = false;
  /// Answers in a row that gave no work, and those that also promised none.
  std::size_t refusals_ = 0;
  std::size_t final_refusals_ = 0;
};

}  // namespace mrmpi
