#pragma once

#include "engine/config.hpp"
#include "mrmpi/program.hpp"
#include "report/report.hpp"

namespace mrmpi {

class World;

/// The options of all the jobs, in order.
Options options_of(const Chain& jobs);

/// Collective. Runs the jobs, whose options have their values, from INPUT to a complete OUTPUT.
/// Rank 0 gets the report. On failure, all ranks throw the same Error.
Report run_chain(World& world, const Chain& jobs, const Config& config);

}  // namespace mrmpi
