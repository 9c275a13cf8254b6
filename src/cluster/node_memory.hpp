#pragma once

#include <boost/mpi/communicator.hpp>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace mrmpi {

/// Collective. Copies the bytes of rank `from`, however many, over those of the others.
void broadcast_bytes(const boost::mpi::communicator& ranks, std::span<char> bytes,
                     std::size_t from);

/// Memory that the ranks of a node have in common. Its destructor is collective.
class NodeMemory {
 public:
  explicit NodeMemory(boost::mpi::communicator world) : world_(std::move(world)) {}
  NodeMemory(const NodeMemory&) = delete;
  NodeMemory& operator=(const NodeMemory&) = delete;
  ~NodeMemory();

  /// Collective. A copy of the `size` bytes that rank 0 has at `bytes`, for this node. All ranks
  /// get nothing if MPI can't share memory on some node.
  std::optional<std::string_view> copy(const char* bytes, std::size_t size);

 private:
  boost::mpi::communicator world_;
  std::vector<MPI_Win> windows_;
};

}  // namespace mrmpi
