#pragma once

#include "mrmpi/context.hpp"

namespace mrmpi {

/// Lets a job's Totals travel as counters, which are summed, saved and retried already. Each is a
/// long number in base 2^32, with a counter for every digit and the carries left for the end.
class Totals {
 public:
  static void add_to(Counters& counters, const std::string& name, const Total& total);
  /// Takes all digits out of `counters`, and returns the totals that they make.
  static std::map<std::string, double> take_from(Counters& counters);
};

}  // namespace mrmpi
