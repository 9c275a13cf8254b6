#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mrmpi/options.hpp"

namespace mrmpi {

/// A subcommand's command line.
struct Syntax {
  /// Such as "mrmpi" and "wordcount".
  std::string program;
  std::string command;
  std::string summary;
  /// Such as "INPUT... OUTPUT".
  std::string operands;
  /// The options, under their headings in --help. Options of one group that share a name all get
  /// its value, and hide any of that name in a later group.
  std::vector<std::pair<std::string, Options>> groups;
  /// If set, it owns the variables that the options are bound to.
  std::shared_ptr<const void> owner{};
};

struct Parsed {
  Arguments operands;
  /// The text to print, if --help was given.
  std::optional<std::string> help;
  /// The values that each option of the first group was given, by its name.
  std::map<std::string, Arguments> given{};
};

/// What help calls an option's value, such as "FILE" or "keep|lower". It is empty for a flag.
std::string value_name(const Option& option);
/// The option's line of help, with its variable's present value as the default.
std::string help_with_default(const Option& option);

/// Gives an option a value as the command line would. Throws UsageError.
void assign(const Option& option, const std::string& text);

/// Gives the options their values. Throws UsageError.
Parsed parse_arguments(const Syntax& syntax, const Arguments& arguments);

}  // namespace mrmpi
