#pragma once

#include "engine/config.hpp"
#include "mrmpi/pipeline.hpp"
#include "report/report.hpp"

namespace mrmpi {

class World;

/// Collective. Runs a pipeline as run_chain() runs a chain. `own` are the pipeline's options, and
/// `given` what the command line gave them.
Report run_pipeline(World& world, const Pipeline& pipeline, const Config& config, Options own,
                    const std::map<std::string, Arguments>& given);

}  // namespace mrmpi
