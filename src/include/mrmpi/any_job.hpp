#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "mrmpi/emitter.hpp"
#include "mrmpi/options.hpp"
#include "mrmpi/output.hpp"
#include "mrmpi/setup.hpp"

namespace mrmpi {

/// Where one instance of a job runs.
struct Site {
  std::size_t rank = 0;
  std::size_t ranks = 1;
  /// All ranks see it. It starts empty, and the engine removes it with all that the job adds.
  std::filesystem::path folder;
  /// Where spills go.
  std::filesystem::path scratch;
  /// What the folders in this one hold when the job has succeeded is moved into OUTPUT. Give each
  /// split or part a folder of its own, and empty that first: it outlasts a stop.
  std::filesystem::path side_files;
};

/// A job as the engine sees it, without its types. Jobs derive from Job.
class AnyJob {
 public:
  AnyJob() = default;
  AnyJob(const AnyJob&) = delete;
  AnyJob& operator=(const AnyJob&) = delete;
  virtual ~AnyJob() = default;

  /// The job's own options, bound to its members.
  virtual Options options() { return {}; }
  /// For a job that imitates another program's command line: its arguments in our spelling.
  virtual Arguments translate(Arguments arguments) { return arguments; }
  /// Called on all ranks before any of them maps.
  virtual void start_job(const Site& /*site*/) { not_overridden("start_job"); }

  // The engine calls these, and Job implements them.
  virtual Settings make_settings(const Settings& defaults) { return defaults; }
  /// Called before the input is listed. It takes out the INPUTs that become Settings::own_input.
  virtual void claim_inputs(Arguments& /*inputs*/, Settings& /*settings*/) {}
  /// Called once the input has been listed. `files` is null after the first step of a chain.
  virtual void fit_to_input(const InputFiles* /*files*/, Settings& /*settings*/) {}
  virtual void run_map(MapTask& task) = 0;
  virtual void run_combine(KeyGroups& /*groups*/, MapTask& /*task*/) {}
  virtual void run_reduce(ReduceTask& task) = 0;
  /// A key, as runs hold it, for messages and reports.
  [[nodiscard]] virtual std::string show_key(PaddedView key) const { return std::string(key); }

  /// What make_job() found out about the job's class.
  struct Declaration {
    std::string name;
    /// The functions of Job that it declares again, and whether they are known to override.
    std::map<std::string_view, bool> functions;
  } declaration;

 protected:
  /// The default of a function calls this. It throws if the job has a private function of that
  /// name, whose signature the compiler couldn't check and must be wrong.
  void not_overridden(std::string_view function) const;
};

}  // namespace mrmpi
