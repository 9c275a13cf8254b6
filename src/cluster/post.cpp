#include "cluster/post.hpp"

#include <boost/mpi/exception.hpp>

#include "cluster/mpi_count.hpp"

namespace mrmpi {

bool Post::Transfer::is_over() {
  int over = 0;
  BOOST_MPI_CHECK_RESULT(MPI_Test, (&request, &over, MPI_STATUS_IGNORE));
  return over != 0;
}

void Post::send(std::size_t to, Topic topic, std::string bytes) {
  Transfer& transfer = outgoing_.emplace_back(Transfer{{to, std::move(bytes)}, topic});
  const std::string& sent = transfer.letter.bytes;
  BOOST_MPI_CHECK_RESULT(MPI_Isend,
                         (sent.data(), mpi_count(sent.size()), MPI_BYTE, static_cast<int>(to),
                          static_cast<int>(topic), world_, &transfer.request));
}

std::optional<Letter> Post::receive(Topic topic) {
  const auto found = std::ranges::find_if(incoming_, [&](const Transfer& transfer) {
    return transfer.topic == topic && transfer.request == MPI_REQUEST_NULL;
  });
  if (found == incoming_.end()) return std::nullopt;
  Letter letter = std::move(found->letter);
  incoming_.erase(found);
  return letter;
}

bool Post::pump() {
  // A probe that finds nothing moves MPI on, so only the second miss shows that nothing has come.
  for (int misses = 0; misses < 2;) {
    int found = 0;
    int size = 0;
    MPI_Message message{};
    MPI_Status status{};
    BOOST_MPI_CHECK_RESULT(MPI_Improbe,
                           (MPI_ANY_SOURCE, MPI_ANY_TAG, world_, &found, &message, &status));
    if (found == 0) {
      ++misses;
      continue;
    }
    BOOST_MPI_CHECK_RESULT(MPI_Get_count, (&status, MPI_BYTE, &size));
    Transfer& transfer =
        incoming_.emplace_back(Transfer{{static_cast<std::size_t>(status.MPI_SOURCE),
                                         std::string(static_cast<std::size_t>(size), '\0')},
                                        static_cast<Topic>(status.MPI_TAG)});
    BOOST_MPI_CHECK_RESULT(
        MPI_Imrecv, (transfer.letter.bytes.data(), size, MPI_BYTE, &message, &transfer.request));
  }
  outgoing_.remove_if(std::mem_fn(&Transfer::is_over));
  const auto arrived = std::ranges::count_if(incoming_, &Transfer::is_over);
  return !outgoing_.empty() || arrived < std::ssize(incoming_);
}

std::uint64_t Post::sending_bytes() const {
  std::uint64_t bytes = 0;
  for (const Transfer& transfer : outgoing_) bytes += transfer.letter.bytes.size();
  return bytes;
}

}  // namespace mrmpi
