#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "mrmpi/api/emitter.hpp"
#include "mrmpi/api/options.hpp"
#include "mrmpi/api/output.hpp"
#include "mrmpi/api/settings.hpp"

namespace mrmpi {

/// Where one instance of a job runs.
struct Site {
  std::size_t rank = 0;
  std::size_t ranks = 1;
  /// All ranks see it. The engine removes it, with the files that the job adds.
  std::filesystem::path folder;
  /// Where spills go.
  std::filesystem::path scratch;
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
  virtual std::vector<std::string> translate(std::vector<std::string> arguments) {
    return arguments;
  }

  /// Called on all ranks before any of them maps.
  virtual void start_job(const Site& /*site*/) {}

  /// Around the calls of reduce() for each part, empty ones too; in a sliced part, for each slice.
  virtual void start_part(Output& /*out*/) {}
  virtual void finish_part(Output& /*out*/) {}

  // The engine's side, which Job implements.
  virtual Settings make_settings(const Settings& defaults) = 0;
  virtual std::unique_ptr<MapContext> make_emitter(const MapContext& context) = 0;
  virtual void on_split_start(MapContext& emitter) = 0;
  virtual void on_record(const Record& record, MapContext& emitter) = 0;
  virtual void on_split_end(MapContext& emitter) = 0;
  /// Reduces the keys of the partition that `groups` has entered.
  virtual void on_keys(Groups& groups, Output& out) = 0;
  virtual void on_side_keys(Groups& groups, Output& out) = 0;
  /// Gives a typed part that has no columns those that the job most likely writes.
  virtual void on_empty_part(Columns& part) = 0;
  /// A key, as runs hold it, for messages and reports.
  [[nodiscard]] virtual std::string show_key(PaddedView key) const = 0;
};

}  // namespace mrmpi
