#pragma once

#include "mrmpi/api/any_job.hpp"
#include "mrmpi/checkpoint/checkpoint.hpp"
#include "mrmpi/engine/config.hpp"

namespace mrmpi {

/// What a job's result depends on. A later job of a chain reads files that move with the work
/// folder, so it is given the seed of the checkpoint that made them, and 0 otherwise.
Identity identify(const Config& config, AnyJob& job, const Settings& settings,
                  const FileTable& files, std::uint64_t previous_seed);

}  // namespace mrmpi
