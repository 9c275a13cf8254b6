#include "streaming/environment.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/hash.hpp"

namespace mrmpi::streaming {

namespace {

/// Whether NAME=VALUE comes from the MPI launcher. A child that started MPI with such variables
/// would try to join our job, and hang it.
bool is_launchers(std::string_view variable) {
  static constexpr auto kPrefixes =
      std::to_array<std::string_view>({"HYDRA_", "OMPI_", "ORTE_", "PMIX_", "PMI_", "PRTE_",
                                       "SLURM_PMI", "SLURM_PROCID=", "SLURM_STEP"});
  const auto starts = [&](std::string_view prefix) { return variable.starts_with(prefix); };
  return std::ranges::any_of(kPrefixes, starts) && !starts("OMPI_ALLOW_");
}

}  // namespace

Variables job_environment(const Flags& flags) {
  Variables environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const std::size_t equals = variable.find('=');
    if (equals == std::string_view::npos || is_launchers(variable)) continue;
    environment.emplace(variable.substr(0, equals), variable.substr(equals + 1));
  }

  const std::string output = std::filesystem::current_path() / local_path(flags.output);
  export_property(environment, "mapreduce.job.id",
                  fmt::format("job_{}_0001", hash_bytes(output) % 10'000'000'000'000));
  if (!flags.output.empty()) {
    export_property(environment, "mapreduce.output.fileoutputformat.outputdir", output);
  }
  flags.properties.export_all(environment);
  for (const std::string& definition : flags.environment) {
    define(environment, definition, "-cmdenv");
  }
  return environment;
}

std::string export_task(Variables& environment, bool is_map, std::uint64_t number, unsigned attempt,
                        std::uint32_t reduces) {
  const std::string& job = environment["mapreduce_job_id"];
  std::string name = fmt::format("{}_{:06}", is_map ? 'm' : 'r', number);
  const std::string task = fmt::format("{}_{}", job.substr(job.find('_') + 1), name);
  export_property(environment, "mapreduce.task.id", "task_" + task);
  export_property(environment, "mapreduce.task.attempt.id",
                  fmt::format("attempt_{}_{}", task, attempt));
  export_property(environment, "mapreduce.task.ismap", is_map ? "true" : "false");
  export_property(environment, "mapreduce.task.partition", std::to_string(number));
  export_property(environment, "mapreduce.job.reduces", std::to_string(reduces));
  return name;
}

}  // namespace mrmpi::streaming
