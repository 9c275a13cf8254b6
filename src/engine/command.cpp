#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

#include "base/environment.hpp"
#include "base/file.hpp"
#include "cli/program.hpp"
#include "cluster/launch.hpp"
#include "cluster/stop_signal.hpp"
#include "cluster/world.hpp"
#include "engine/parsed_command.hpp"
#include "mrmpi/pipeline.hpp"
#include "sources/pipes.hpp"

namespace mrmpi {

namespace {

/// Takes a job's command from its arguments to its exit status.
class JobCommand {
 public:
  ExitStatus run(const std::string& program, const Arguments& arguments) {
    try {
      parse_and_run(program, arguments);
      return ExitStatus::success;
    } catch (const Error& error) {
      return fail(error);
    } catch (const std::exception& error) {
      // Unlike an Error, it may have struck this rank alone, outside World::together.
      if (world_ && world_->size() > 1) world_->abort(Error(error.what()));
      return fail(Error(error.what()));
    }
  }

 private:
  void parse_and_run(const std::string& program, const Arguments& typed) {
    const std::string name = typed.empty() ? "" : typed[0];
    const auto command = std::ranges::find(commands(), name, &Command::name);
    if (command == commands().end()) {
      throw UsageError(fmt::format(
          "{}\n\n{}", name.empty() ? "name a job" : "there is no job " + printable(name),
          overview(program)));
    }
    catch_stop_signal();
    std::signal(SIGXFSZ, SIG_IGN);  // Past `ulimit -f`, a write then fails like any other.

    const ParsedCommand parsed(program, *command, typed);
    if (const std::optional<std::string>& help = parsed.help()) return show(*help);
    const Config& config = parsed.config();

    check_launcher();
    World& world = join([] {});
    check_world(world);
    // srun gives all ranks a copy of standard input, and waits for each to take it.
    if (!world.is_root() && std::ranges::count(config.input.paths, kStandardInput) > 0) {
      dup2(File::open("/dev/null").descriptor(), STDIN_FILENO);
    }
    const Report report = parsed.run(world);
    if (world.is_root() && !config.quiet) std::fputs(summary(report).c_str(), stderr);
  }

  /// Collective. Starts MPI, and has the ranks agree on whether all got this far: an option may
  /// name a file that only some hosts have.
  World& join(const std::function<void()>& outcome) {
    World& world = world_.emplace();
    hasten_launcher_messages();
    world.on_stop(StopPolicy::ignore);
    world.together(outcome);
    return world;
  }

  /// One rank speaks. A launcher kills the rest once any has ended, so they wait for that one in
  /// MPI_Finalize.
  ExitStatus fail(Error error) {
    try {
      if (!world_ && environment_text("PMIX_RANK")) join([&] { throw Error(error); });
    } catch (const Error& agreed) {
      error = agreed;
    }
    if ((!world_ || world_->is_root()) && *error.what() != '\0') tell_user(error.what());
    return error.status();
  }

  std::optional<World> world_;
};

}  // namespace

extern "C" Engine mrmpi_engine;

ExitStatus mrmpi_engine(const std::string& program, const Arguments& arguments) {
  return JobCommand().run(program, arguments);
}

extern "C" JobSyntax mrmpi_job_syntax;

void mrmpi_job_syntax(const std::string& program, const Command& command, Syntax& syntax) {
  const auto parsed =
      std::make_shared<ParsedCommand>(program, command, Arguments{command.name, "--help"});
  syntax = parsed->syntax();
  syntax.owner = parsed;
}

extern "C" TestEngine mrmpi_test_engine;

void mrmpi_test_engine(const Command& command, const Arguments& arguments, Outcome& sums) {
  const ParsedCommand parsed("", command, arguments);
  if (const std::optional<std::string>& help = parsed.help()) throw UsageError(*help);
  check_launcher();
  static World world;
  if (world.size() > 1) throw Error("test_job() is for one process; run the test without mpirun");
  StepReport total = parsed.run(world).total();
  sums.counters = std::move(total.job_counters);
  sums.totals = std::move(total.totals);
}

}  // namespace mrmpi
