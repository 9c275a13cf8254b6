#pragma once

#include "mrmpi/context.hpp"

namespace mrmpi {

inline bool is_warning(const Counters::value_type& counter) {
  return counter.first.starts_with(kWarningMark);
}

inline void add_counters(Counters& total, const Counters& more) {
  for (const auto& [name, count] : more) total[name] += count;
}

}  // namespace mrmpi
