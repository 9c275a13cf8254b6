#include "cluster/world.hpp"

#include <algorithm>
#include <boost/mpi/collectives.hpp>
#include <boost/mpi/environment.hpp>
#include <optional>

#include "cluster/mpi_count.hpp"
#include "cluster/node_memory.hpp"
#include "cluster/pulse.hpp"
#include "cluster/stall_watch.hpp"
#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace mpi = boost::mpi;

namespace {

/// Where each rank's bytes lie in a buffer, as MPI wants it.
struct Extents {
  explicit Extents(std::span<const std::uint64_t> bytes) {
    for (const std::uint64_t size : bytes) {
      starts.push_back(mpi_count(total));
      sizes.push_back(mpi_count(size));
      total += size;
    }
  }

  [[nodiscard]] std::vector<std::string> split(const std::string& buffer) const {
    std::vector<std::string> pieces;
    pieces.reserve(sizes.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      pieces.emplace_back(buffer.data() + starts[i], sizes[i]);
    }
    return pieces;
  }

  std::vector<int> starts;
  std::vector<int> sizes;
  std::uint64_t total = 0;
};

std::optional<Error> failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Interrupted&) {
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error("out of memory; give a --memory that each rank can really have");
  } catch (const std::exception& error) {
    return Error(error.what());
  } catch (...) {
    return Error("the job threw something that isn't a std::exception");
  }
  return std::nullopt;
}

}  // namespace

struct World::Mpi {
  mpi::environment environment{mpi::threading::funneled, /*abort_on_exception=*/false};
  mpi::communicator world;
  NodeMemory node_memory{world};
};

World::World()
    : mpi_(std::make_unique<Mpi>()),
      rank_(static_cast<std::size_t>(mpi_->world.rank())),
      size_(static_cast<std::size_t>(mpi_->world.size())),
      post_(std::make_unique<Post>(mpi_->world)),
      stall_watch_(std::make_unique<StallWatch>(*post_, mpi_->world, rank_, size_)),
      pulse_(std::make_unique<Pulse>(mpi_->world, [this](auto held_up) { return tend(held_up); })) {
}

World::~World() = default;

void World::together(const std::function<void()>& work) {
  const std::optional<Error> failure = failure_of(work);
  const Pulse::Outcome outcome = pulse_->finish(failure.has_value());
  if (outcome == Pulse::Outcome::all_succeeded) {
    if (stop_policy_ == StopPolicy::ignore || !stop_requested()) return;
    throw Error("stopped by SIGUSR1", ExitStatus::stopped);
  }
  if (failure && outcome == Pulse::Outcome::no_answer) abort(*failure);
  const std::size_t first = size_ - max(failure ? size_ - rank_ : 0);
  const std::string told = broadcast(
      failure ? static_cast<char>(failure->status()) + std::string(failure->what()) : "", first);
  throw Error(told.substr(1), static_cast<ExitStatus>(told[0]));
}

void World::on_root(const std::function<void()>& work) {
  together([&] {
    if (is_root()) work();
  });
}

void World::abort(const Error& error) const {
  tell_user(error.what());
  mpi_->world.abort(static_cast<int>(error.status()));
  std::abort();
}

void World::poll(std::uint64_t progress) {
  if (!pulse_->beat(progress)) throw Interrupted{};
  if (stop_policy_ == StopPolicy::interrupt && stop_requested()) throw Interrupted{};
}

bool World::tend(std::chrono::nanoseconds held_up) {
  if (size_ == 1) return false;
  const bool is_under_way = post_->pump();
  stall_watch_->tend(held_up);
  if (answer_) answer_();
  return is_under_way;
}

void World::wait(const std::function<bool()>& is_over) {
  const auto start = Pulse::Clock::now();
  for (poll(); !is_over(); poll()) {
    nap_after(Pulse::Clock::now() - start);
    tend({});
  }
}

void World::send(std::size_t to, Topic topic, std::string bytes) {
  post_->send(to, topic, std::move(bytes));
}

std::optional<Letter> World::receive(Topic topic) { return post_->receive(topic); }

std::uint64_t World::sending_bytes() const { return post_->sending_bytes(); }

void World::set_backlog(std::uint64_t count) { pulse_->set_backlog(count); }

bool World::any_backlog() const { return pulse_->any_backlog(); }

void World::watch_progress(std::function<void(std::uint64_t)> watcher) {
  pulse_->watch(std::move(watcher));
}

bool World::stop_requested() const { return pulse_->stop_requested(); }

std::string World::broadcast(std::string bytes, std::size_t from) const {
  std::uint64_t size = bytes.size();
  mpi::broadcast(mpi_->world, size, static_cast<int>(from));
  bytes.resize(size);
  broadcast_bytes(mpi_->world, bytes, from);
  return bytes;
}

std::vector<std::string> World::gather(const std::string& bytes) const {
  const Extents extents(all_gather(bytes.size()));
  std::string all(is_root() ? extents.total : 0, '\0');
  BOOST_MPI_CHECK_RESULT(
      MPI_Gatherv, (bytes.data(), extents.sizes[rank_], MPI_BYTE, all.data(), extents.sizes.data(),
                    extents.starts.data(), MPI_BYTE, 0, mpi_->world));
  return is_root() ? extents.split(all) : std::vector<std::string>();
}

std::vector<std::string> World::all_gather(const std::string& bytes) const {
  const Extents extents(all_gather(bytes.size()));
  std::string all(extents.total, '\0');
  BOOST_MPI_CHECK_RESULT(MPI_Allgatherv,
                         (bytes.data(), extents.sizes[rank_], MPI_BYTE, all.data(),
                          extents.sizes.data(), extents.starts.data(), MPI_BYTE, mpi_->world));
  return extents.split(all);
}

std::vector<std::uint64_t> World::all_gather(std::uint64_t number) const {
  std::vector<std::uint64_t> numbers(size_);
  mpi::all_gather(mpi_->world, number, numbers.data());
  return numbers;
}

std::vector<std::string> World::all_to_all(const std::vector<std::string>& bytes) const {
  std::vector<std::uint64_t> outgoing_sizes;
  std::string outgoing;
  for (const std::string& message : bytes) {
    outgoing_sizes.push_back(message.size());
    outgoing += message;
  }
  std::vector<std::uint64_t> incoming_sizes(size_);
  mpi::all_to_all(mpi_->world, outgoing_sizes.data(), incoming_sizes.data());
  const Extents extents(incoming_sizes);
  std::string incoming(extents.total, '\0');
  exchange(outgoing.data(), outgoing_sizes, incoming.data(), incoming_sizes);
  return extents.split(incoming);
}

SharedBytes World::share(std::string_view bytes) {
  std::uint64_t size = bytes.size();
  mpi::broadcast(mpi_->world, size, 0);
  if (size > kMiB && size_ > 1) {
    if (const auto shared = mpi_->node_memory.copy(bytes.data(), size)) return {*shared, nullptr};
  }
  const auto own = std::make_shared<std::string>(bytes);
  own->resize(size);
  broadcast_bytes(mpi_->world, *own, 0);
  return {*own, own};
}

void World::sum(std::span<std::uint64_t> numbers) const {
  if (numbers.empty()) return;
  BOOST_MPI_CHECK_RESULT(MPI_Allreduce, (MPI_IN_PLACE, numbers.data(), mpi_count(numbers.size()),
                                         MPI_UINT64_T, MPI_SUM, mpi_->world));
}

std::uint64_t World::sum(std::uint64_t number) const {
  sum({&number, 1});
  return number;
}

std::uint64_t World::max(std::uint64_t number) const {
  return mpi::all_reduce(mpi_->world, number, mpi::maximum<std::uint64_t>());
}

void World::exchange(const char* outgoing, std::span<const std::uint64_t> outgoing_sizes,
                     char* incoming, std::span<const std::uint64_t> incoming_sizes) const {
  const Extents out(outgoing_sizes);
  const Extents in(incoming_sizes);
  BOOST_MPI_CHECK_RESULT(MPI_Alltoallv,
                         (outgoing, out.sizes.data(), out.starts.data(), MPI_BYTE, incoming,
                          in.sizes.data(), in.starts.data(), MPI_BYTE, mpi_->world));
}

}  // namespace mrmpi
