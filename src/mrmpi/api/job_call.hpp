#pragma once

#include <new>
#include <string>

#include "mrmpi/base/error.hpp"

namespace mrmpi {

/// Runs a job's code. If it throws, the message gains what `doing()` says was going on.
template <class Call, class Doing>
void explain_failure(Call call, Doing doing) {
  try {
    call();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const Error& error) {
    throw Error(std::string(error.what()) + " (while " + doing() + ")", error.status());
  } catch (const std::exception& error) {
    throw Error(std::string(error.what()) + " (while " + doing() + ")");
  }
}

}  // namespace mrmpi
