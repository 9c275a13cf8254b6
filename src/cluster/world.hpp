#pragma once

#include <boost/serialization/map.hpp>
#include <boost/serialization/utility.hpp>
#include <boost/serialization/vector.hpp>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mrmpi/detail/archive.hpp"

namespace mrmpi {

class Post;
class Pulse;
class StallWatch;

/// Thrown by World::poll once another rank has failed, or to stop. It isn't a std::exception, so
/// that a job's handlers let it pass.
struct Interrupted {};

/// What SIGUSR1 on any rank does to a step.
enum class StopPolicy : std::uint8_t {
  /// poll() ends the work, and together() throws an Error with the status `stopped`.
  interrupt,
  /// The work watches stop_requested() and ends itself; then together() throws.
  wind_down,
  ignore,
};

/// What a letter is about.
enum class Topic : std::uint8_t { call = 1, present, work_wanted, bundles, parcel };

struct Letter {
  /// The rank at the other end.
  std::size_t rank = 0;
  std::string bytes;
};

/// What World::share returns. `bytes` stay valid while both `owner` and the World exist.
struct SharedBytes {
  std::string_view bytes;
  std::shared_ptr<const void> owner;
};

/// The ranks of this job. Owns MPI's lifetime, so a process makes one World, once.
///
/// Work that can fail runs inside together(). Collectives are called between those steps, where
/// nothing throws on one rank alone.
class World {
 public:
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  [[nodiscard]] std::size_t rank() const { return rank_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }

  /// Collective. Runs `work`, which calls no collective, then sleeps until all ranks are through.
  /// If any rank threw, every rank throws the same Error.
  void together(const std::function<void()>& work);
  /// Collective. together(), with the work done by rank 0 alone.
  void on_root(const std::function<void()>& work);

  /// Prints the error and ends all ranks at once, for a failure that they can't agree on.
  [[noreturn]] void abort(const Error& error) const;

  /// Call this many times a second inside together(); it is cheap. `progress` is the work done
  /// since the last call. Throws Interrupted if another rank has failed.
  void poll(std::uint64_t progress = 0);
  /// Starts the count of progress anew. `watcher` is told the sum over all ranks now and then.
  void watch_progress(std::function<void(std::uint64_t)> watcher);

  /// poll(), until `is_over` returns true. It sleeps in between.
  void wait(const std::function<bool()>& is_over);

  // Letters between two ranks. They move while both are inside together(), and neither waits.
  void send(std::size_t to, Topic topic, std::string bytes);
  std::optional<Letter> receive(Topic topic);
  /// The size of the letters that haven't left yet.
  [[nodiscard]] std::uint64_t sending_bytes() const;
  /// `answer` is called often inside together(), also once this rank's own work has ended.
  void on_letters(std::function<void()> answer) { answer_ = std::move(answer); }
  /// Publishes how much work this rank has that others could take. Every rank must call it once
  /// before together(), and may update it inside.
  void set_backlog(std::uint64_t count);
  /// False once the ranks' counts are known to sum to 0.
  [[nodiscard]] bool any_backlog() const;

  /// Sets what SIGUSR1 does. All ranks must set the same policy, outside together().
  void on_stop(StopPolicy policy) { stop_policy_ = policy; }
  /// Whether any rank is known to have had SIGUSR1.
  [[nodiscard]] bool stop_requested() const;

  // Collectives on small messages, indexed by rank. See pack() for sending objects.
  [[nodiscard]] std::string broadcast(std::string bytes, std::size_t from = 0) const;
  /// The result is empty except on rank 0.
  [[nodiscard]] std::vector<std::string> gather(const std::string& bytes) const;
  [[nodiscard]] std::vector<std::string> all_gather(const std::string& bytes) const;
  [[nodiscard]] std::vector<std::uint64_t> all_gather(std::uint64_t number) const;
  [[nodiscard]] std::vector<std::string> all_to_all(const std::vector<std::string>& bytes) const;
  /// All ranks' serializable items, in rank order. gather_items() gives them to rank 0 only.
  template <class T>
  [[nodiscard]] std::vector<T> all_gather_items(const std::vector<T>& items) const {
    return unpack_items<T>(all_gather(pack(items)));
  }
  template <class T>
  [[nodiscard]] std::vector<T> gather_items(const std::vector<T>& items) const {
    return unpack_items<T>(gather(pack(items)));
  }
  /// Sends items[i] to rank i, and returns what all ranks have sent here.
  template <class T>
  [[nodiscard]] std::vector<T> all_to_all_items(const std::vector<std::vector<T>>& items) const {
    std::vector<std::string> messages(items.size());
    std::ranges::transform(items, messages.begin(), pack<std::vector<T>>);
    return unpack_items<T>(all_to_all(messages));
  }
  /// Runs `make` on rank 0, as on_root() does, and gives all ranks its serializable result.
  template <class Make>
  auto from_root(Make make) {
    std::string bytes;
    on_root([&] { bytes = pack(make()); });
    return unpack<decltype(make())>(broadcast(std::move(bytes)));
  }
  /// Gives all ranks rank 0's `bytes`. If they are many, the ranks of a node share one copy.
  [[nodiscard]] SharedBytes share(std::string_view bytes);
  /// Replaces each number by its sum over all ranks.
  void sum(std::span<std::uint64_t> numbers) const;
  [[nodiscard]] std::uint64_t sum(std::uint64_t number) const;
  [[nodiscard]] std::uint64_t max(std::uint64_t number) const;

  /// Collective: one MPI_Alltoallv. Each buffer holds the ranks' bytes in rank order, under 2 GiB.
  void exchange(const char* outgoing, std::span<const std::uint64_t> outgoing_sizes, char* incoming,
                std::span<const std::uint64_t> incoming_sizes) const;

 private:
  struct Mpi;

  /// Moves and answers letters. Returns whether any is still on its way.
  bool tend(std::chrono::nanoseconds held_up);

  template <class T>
  static std::vector<T> unpack_items(const std::vector<std::string>& messages) {
    std::vector<T> all;
    for (const std::string& bytes : messages) {
      std::ranges::move(unpack<std::vector<T>>(bytes), std::back_inserter(all));
    }
    return all;
  }

  std::unique_ptr<Mpi> mpi_;
  std::size_t rank_;
  std::size_t size_;
  std::unique_ptr<Post> post_;
  std::unique_ptr<StallWatch> stall_watch_;
  std::unique_ptr<Pulse> pulse_;
  std::function<void()> answer_;
  StopPolicy stop_policy_ = StopPolicy::interrupt;
};

}  // namespace mrmpi
