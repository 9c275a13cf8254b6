#include "mrmpi/api/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "mrmpi/base/environment.hpp"
#include "mrmpi/cli/job_options.hpp"
#include "mrmpi/cli/tool.hpp"
#include "mrmpi/cluster/launch.hpp"
#include "mrmpi/cluster/stop_signal.hpp"
#include "mrmpi/cluster/world.hpp"
#include "mrmpi/engine/engine.hpp"

namespace mrmpi {

namespace {

class Program {
 public:
  Program(std::string name, Arguments arguments)
      : name_(std::move(name)), arguments_(std::move(arguments)) {}

  ExitStatus run() {
    try {
      dispatch();
      return ExitStatus::success;
    } catch (const Error& error) {
      return fail(error);
    } catch (const std::exception& error) {
      // Unlike an Error, it may have struck this rank alone, between steps.
      if (world_ && world_->size() > 1) world_->abort(Error(error.what()));
      return fail(Error(error.what()));
    }
  }

 private:
  void dispatch() {
    const std::string first = arguments_.empty() ? "" : arguments_[0];
    if (first == "--help" || first == "-h" || first == "help") return show(overview());
    if (first == "--version") return show(fmt::format("mrmpi {}\n", MRMPI_VERSION));
    const auto command = std::ranges::find(commands(), first, &Command::name);
    if (command != commands().end()) return run_command(*command);
    const auto tool = std::ranges::find(tools(), first, &ToolEntry::name);
    if (tool != tools().end()) return run_tool(*tool);
    throw UsageError(fmt::format(
        "{}\n\n{}", first.empty() ? "name a job" : "there is no job " + printable(first),
        overview()));
  }

  void run_command(const Command& command) {
    catch_stop_signal();
    std::signal(SIGXFSZ, SIG_IGN);  // Past `ulimit -f`, a write then fails like any other.
    const Chain jobs = command.make_jobs();
    Options own;
    Arguments arguments(arguments_.begin() + 1, arguments_.end());
    for (const auto& job : jobs) {
      std::ranges::move(job->options(), std::back_inserter(own));
      arguments = job->translate(std::move(arguments));
    }
    JobOptions common;
    const Parsed parsed =
        parse_arguments({name_ + " " + command.name,
                         command.summary,
                         "INPUT... OUTPUT",
                         {{"Options of this job", own}, {"Options of all jobs", common.options()}}},
                        arguments);
    if (parsed.help) return show(*parsed.help);
    Config config = common.config(parsed.operands);
    config.command = command.name;
    config.arguments = arguments_;

    check_launcher();
    join([] {});
    check_world(*world_);
    const Report report = run_chain(*world_, jobs, config);
    if (world_->is_root() && !config.quiet) std::fputs(summary(report).c_str(), stderr);
  }

  void run_tool(const ToolEntry& entry) {
    uses_mpi_ = false;
    const std::unique_ptr<Tool> tool = entry.make();
    const Parsed parsed = parse_arguments(
        {name_ + " " + entry.name, entry.summary, entry.operands, {{"Options", tool->options()}}},
        {arguments_.begin() + 1, arguments_.end()});
    parsed.help ? show(*parsed.help) : tool->run(parsed.operands);
  }

  [[nodiscard]] std::string overview() const {
    std::string text = fmt::format(
        "Usage: mpirun -np N {0} JOB [options] INPUT... OUTPUT\n"
        "       {0} JOB --help\n"
        "       {0} --version\n",
        name_);
    const auto list = [&](const char* heading, auto entries) {
      std::ranges::sort(entries, {}, [](const auto& entry) { return entry.name; });
      text += heading;
      for (const auto& entry : entries)
        text += fmt::format("  {:<16}{}\n", entry.name, entry.summary);
    };
    list("\nJobs:\n", commands());
    list("\nTools for results, run without mpirun:\n", tools());
    return text;
  }

  /// The number that an MPI launcher gave this process, if one started it.
  static std::optional<std::uint64_t> launched_rank() { return environment_number("PMIX_RANK"); }

  static void show(const std::string& text) {
    if (launched_rank().value_or(0) == 0) std::fputs(text.c_str(), stdout);
  }

  /// Collective. Starts MPI, and has the ranks agree on whether all got this far: an option may
  /// name a file that only some hosts have.
  void join(const std::function<void()>& outcome) {
    world_.emplace().on_stop(StopPolicy::ignore);
    world_->together(outcome);
  }

  /// One rank speaks. A launcher kills the rest once any has ended, so they wait for that one in
  /// MPI_Finalize.
  ExitStatus fail(Error error) {
    try {
      if (!world_ && uses_mpi_ && launched_rank()) join([&] { throw Error(error); });
    } catch (const Error& agreed) {
      error = agreed;
    }
    if ((!world_ || world_->is_root()) && *error.what() != '\0') tell_user(error.what());
    return error.status();
  }

  std::string name_;
  Arguments arguments_;
  bool uses_mpi_ = true;
  std::optional<World> world_;
};

}  // namespace

std::vector<Command>& commands() {
  static std::vector<Command> registered;
  return registered;
}

std::vector<ToolEntry>& tools() {
  static std::vector<ToolEntry> registered;
  return registered;
}

int run(int argc, char** argv) {
  Program program(std::filesystem::path(argv[0]).filename(), {argv + 1, argv + argc});
  return static_cast<int>(program.run());
}

}  // namespace mrmpi
