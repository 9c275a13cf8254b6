#include "engine/chain.hpp"

#include "cluster/world.hpp"
#include "engine/map_only.hpp"
#include "engine/runner.hpp"
#include "sources/row_source.hpp"

namespace mrmpi {

Options options_of(const Chain& jobs) {
  Options options;
  for (const auto& job : jobs) std::ranges::move(job->options(), std::back_inserter(options));
  return options;
}

Report run_chain(World& world, const Chain& jobs, const Config& config) {
  Runner runner(world, config, options_of(jobs));
  std::vector<Settings> configured;
  world.together([&] {
    for (std::size_t step = 0; step < jobs.size(); ++step) {
      Settings& settings = configured.emplace_back(
          runner.configure(*jobs[step], step == 0, step + 1 == jobs.size()));
      if (step == 0) continue;
      jobs[step]->fit_to_input(nullptr, settings);
      if (settings.map_only) MapOnly::adapt(settings);
    }
  });

  return runner.run(jobs.size() > 1, [&] {
    std::vector<Settings> settings = configured;
    std::shared_ptr<StepOutcome> rows;
    for (std::size_t step = 0; step < jobs.size(); ++step) {
      StepPlan plan = {*jobs[step], settings[step]};
      if (step == 0) plan.files = runner.open_files(*jobs[0], settings[0], config.input.paths);
      plan.open_kept = [&] {
        return std::make_unique<RowSource>(settings[step], runner.keeping().rows_of(*rows));
      };
      if (step + 1 < jobs.size()) {
        plan.next = &settings[step + 1];
      } else {
        plan.output = "";
      }
      rows = runner.run_step(std::move(plan));
    }
  });
}

}  // namespace mrmpi
