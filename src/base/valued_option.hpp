#pragma once

#include "mrmpi/options.hpp"

namespace mrmpi {

/// An option whose value --help calls `value`, as in "--memory SIZE".
inline Option valued(const char* name, const char* value, Option::Target target, const char* help) {
  return {.name = name, .target = target, .help = help, .value_name = value};
}

}  // namespace mrmpi
