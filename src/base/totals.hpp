#pragma once

#include "mrmpi/context.hpp"

namespace mrmpi {

/// Stores a job's floating-point Totals as integer counters, so that they are summed across ranks,
/// checkpointed and retried as counters are. A total becomes a fixed-point number in base 2^32 with
/// a counter for each digit; take_from() does the carries.
class Totals {
 public:
  static void add_to(Counters& counters, const std::string& name, const Total& total);
  /// Takes all digits out of `counters`, and returns the totals that they make.
  static std::map<std::string, double> take_from(Counters& counters);
};

}  // namespace mrmpi
