#pragma once

#include <cstdint>
#include <stdexcept>
#include <utility>

namespace mrmpi {

/// `count` as the int that MPI takes. Throws if it doesn't fit.
inline int mpi_count(std::uint64_t count) {
  if (!std::in_range<int>(count)) throw std::overflow_error("a message is too large for MPI");
  return static_cast<int>(count);
}

}  // namespace mrmpi
