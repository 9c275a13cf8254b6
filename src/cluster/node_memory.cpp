#include "cluster/node_memory.hpp"

#include <boost/mpi/collectives.hpp>
#include <filesystem>

#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace mpi = boost::mpi;

void broadcast_bytes(const mpi::communicator& ranks, std::span<char> bytes, std::size_t from) {
  for (std::size_t at = 0; at < bytes.size(); at += kGiB) {
    mpi::broadcast(ranks, &bytes[at], static_cast<int>(std::min(bytes.size() - at, kGiB)),
                   static_cast<int>(from));
  }
}

NodeMemory::~NodeMemory() {
  for (MPI_Win& window : windows_) MPI_Win_free(&window);
}

std::optional<std::string_view> NodeMemory::copy(const char* bytes, std::size_t size) {
  const auto everywhere = [&](bool holds) {
    return mpi::all_reduce(world_, holds ? 1 : 0, mpi::minimum<int>()) == 1;
  };
  // If only a node's first rank finds no room, Open MPI leaves the others waiting.
  std::error_code unknown;
  if (!everywhere(std::filesystem::space("/dev/shm", unknown).available / 2 > size && !unknown))
    return std::nullopt;

  MPI_Comm split{};
  BOOST_MPI_CHECK_RESULT(MPI_Comm_split_type,
                         (world_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &split));
  const mpi::communicator node(split, mpi::comm_take_ownership);
  const bool is_first = node.rank() == 0;
  char* memory = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  auto own_size = static_cast<MPI_Aint>(is_first ? size : 0);
  int unit = 1;
  const bool is_made =
      MPI_Win_allocate_shared(own_size, unit, MPI_INFO_NULL, node, &memory, &window) == MPI_SUCCESS;
  if (is_made) windows_.push_back(window);
  if (!everywhere(is_made)) return std::nullopt;

  BOOST_MPI_CHECK_RESULT(MPI_Win_shared_query, (window, 0, &own_size, &unit, &memory));
  const mpi::communicator firsts = world_.split(is_first ? 0 : 1);
  BOOST_MPI_CHECK_RESULT(MPI_Win_fence, (0, window));
  if (world_.rank() == 0) std::copy_n(bytes, size, memory);
  if (is_first) broadcast_bytes(firsts, {memory, size}, 0);
  BOOST_MPI_CHECK_RESULT(MPI_Win_fence, (0, window));
  return std::string_view(memory, size);
}

}  // namespace mrmpi
