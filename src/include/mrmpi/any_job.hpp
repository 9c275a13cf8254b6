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
  /// A working folder that all ranks see. It starts empty, and the engine removes it with its
  /// contents.
  std::filesystem::path folder;
  /// Where spills go.
  std::filesystem::path scratch;
  /// For extra files of the result. Each split or part writes into a subfolder of its own, and must
  /// empty that first, as a stopped run may have left files there. When the job has succeeded, the
  /// subfolders' contents are moved into OUTPUT.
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
    /// The names of Job's functions that the class declares too. The flag is true if the signature
    /// has been checked, and false if the function is private and so couldn't be.
    std::map<std::string_view, bool> functions;
  } declaration;

 protected:
  /// The default version of `function` calls this. It throws if the job declares a private function
  /// of that name: since the default ran, that one has the wrong signature.
  void not_overridden(std::string_view function) const;
};

}  // namespace mrmpi
