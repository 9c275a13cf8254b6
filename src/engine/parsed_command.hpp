#pragma once

#include "cli/parser.hpp"
#include "engine/config.hpp"
#include "engine/job_options.hpp"
#include "mrmpi/program.hpp"
#include "report/report.hpp"

namespace mrmpi {

class World;

/// A command whose options have their values.
class ParsedCommand {
 public:
  /// `typed` starts with the command's name. Throws UsageError.
  ParsedCommand(const std::string& program, const Command& command, const Arguments& typed);

  [[nodiscard]] const Syntax& syntax() const { return syntax_; }
  /// The text to print, if the user asked for help. config() is then not filled in.
  [[nodiscard]] const std::optional<std::string>& help() const { return parsed_.help; }
  [[nodiscard]] const Config& config() const { return config_; }
  /// Collective. Runs the command with run_chain() or run_pipeline().
  Report run(World& world) const;

 private:
  Chain jobs_;
  std::shared_ptr<Pipeline> pipeline_;
  Options own_;
  JobOptions common_;
  Syntax syntax_;
  Parsed parsed_;
  Config config_;
};

}  // namespace mrmpi
