#include "engine/parsed_command.hpp"

#include "engine/chain.hpp"
#include "engine/flow.hpp"

namespace mrmpi {

ParsedCommand::ParsedCommand(const std::string& program, const Command& command,
                             const Arguments& typed)
    : jobs_(command.make_jobs ? command.make_jobs() : Chain()),
      pipeline_(command.make_pipeline ? command.make_pipeline() : nullptr),
      own_(pipeline_ ? pipeline_->options() : options_of(jobs_)),
      syntax_{program,
              command.name,
              command.summary,
              "INPUT... OUTPUT",
              {{"Options of this job", own_}, {"Options of all jobs", common_.options()}}} {
  Arguments arguments(typed.begin() + 1, typed.end());
  for (const auto& job : jobs_) arguments = job->translate(std::move(arguments));
  parsed_ = parse_arguments(syntax_, arguments);
  if (parsed_.help) return;
  config_ = common_.config(parsed_.operands);
  config_.command = command.name;
  config_.arguments = typed;
}

Report ParsedCommand::run(World& world) const {
  return pipeline_ ? run_pipeline(world, *pipeline_, config_, own_, parsed_.given)
                   : run_chain(world, jobs_, config_);
}

}  // namespace mrmpi
