#pragma once

#include "mrmpi/detail/error.hpp"

namespace mrmpi {

/// Runs `work`, and returns false if it throws an Error.
template <class Work>
bool succeeds(const Work& work) {
  try {
    work();
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace mrmpi
