#pragma once

#include <mpi.h>

#include <list>

#include "cluster/world.hpp"

namespace mrmpi {

/// Letters from one rank to another. No call waits for the other rank.
class Post {
 public:
  explicit Post(MPI_Comm world) : world_(world) {}

  void send(std::size_t to, Topic topic, std::string bytes);
  /// The oldest letter on `topic` that has arrived whole.
  std::optional<Letter> receive(Topic topic);
  /// Moves letters on. Returns whether any is still on its way in or out.
  bool pump();
  /// The total size of the letters that haven't left yet.
  [[nodiscard]] std::uint64_t sending_bytes() const;

 private:
  struct Transfer {
    Letter letter;
    Topic topic;
    MPI_Request request = MPI_REQUEST_NULL;

    bool is_over();
  };

  MPI_Comm world_;
  std::list<Transfer> outgoing_;
  std::list<Transfer> incoming_;
};

}  // namespace mrmpi
