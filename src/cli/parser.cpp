#include "cli/parser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "base/number.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {

namespace {

class HelpFormatter final : public CLI::Formatter {
 public:
  explicit HelpFormatter(const Syntax& syntax) : syntax_(syntax) { column_width(30); }

  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return fmt::format("\nUsage: {} {} [options] {}\n", syntax_.program, syntax_.command,
                       syntax_.operands);
  }
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }

 private:
  const Syntax& syntax_;
};

CLI::Option* declare(CLI::App& app, const Option& option) {
  if (value_name(option).empty()) return app.add_flag(option.name)->description(option.help);
  return app.add_option(option.name)
      ->description(help_with_default(option))
      ->type_name(value_name(option))
      ->required(option.required)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

}  // namespace

std::string value_name(const Option& option) {
  if (std::holds_alternative<bool*>(option.target)) return "";
  if (!option.choices.empty()) return fmt::format("{}", fmt::join(option.choices, "|"));
  if (!option.value_name.empty()) return option.value_name;
  if (option.names_file) return "FILE";
  const auto is_number = []<class T>(T* /*variable*/) { return std::is_arithmetic_v<T>; };
  return std::visit(is_number, option.target) ? "N" : "TEXT";
}

std::string help_with_default(const Option& option) {
  const Arguments defaults = option.values();
  const bool has_default = !value_name(option).empty() && !option.required &&
                           defaults.size() == 1 && !defaults[0].empty();
  return has_default ? fmt::format("{} (default: {})", option.help, defaults[0]) : option.help;
}

void assign(const Option& option, const std::string& text) {
  if (!option.choices.empty() && std::ranges::count(option.choices, text) == 0) {
    throw UsageError(fmt::format("{} takes {}, not \"{}\"", option.name,
                                 fmt::join(option.choices, " or "), printable(text)));
  }
  if (option.names_file && access(text.c_str(), R_OK) != 0) {
    throw Error(fmt::format("{}: {}", option.name, failure_on("read", text, errno).what()));
  }
  std::visit(
      [&]<class T>(T* variable) {
        if constexpr (std::is_same_v<T, bool>) {
          *variable = parse_switch(option.name, text);
        } else if constexpr (std::is_same_v<T, std::string>) {
          *variable = text;
        } else if constexpr (std::is_arithmetic_v<T>) {
          const auto number = parse_number<T>(text);
          if (!number) {
            throw UsageError(fmt::format("{} takes a {}number, not \"{}\"", option.name,
                                         std::is_integral_v<T> ? "whole " : "", printable(text)));
          }
          *variable = *number;
        } else {
          variable->push_back(text);
        }
      },
      option.target);
}

Parsed parse_arguments(const Syntax& syntax, const Arguments& arguments) {
  CLI::App app(syntax.summary, syntax.command);
  app.formatter(std::make_shared<HelpFormatter>(syntax));
  app.allow_extras();
  app.get_help_ptr()->group(syntax.groups.front().first);
  std::map<std::string, const CLI::Option*> declared;
  for (const auto& [heading, options] : syntax.groups) {
    for (const Option& option : options) {
      const CLI::Option*& known = declared[option.name];
      if (known == nullptr) known = declare(app, option)->group(heading);
    }
  }

  const auto dashes = std::ranges::find(arguments, "--");
  const std::string see_help = fmt::format("; see {} {} --help", syntax.program, syntax.command);
  try {
    app.parse(Arguments(std::make_reverse_iterator(dashes), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return {{}, app.help()};
  } catch (const CLI::ParseError& error) {
    throw UsageError(printable(error.what()) + see_help);
  }

  Arguments operands = app.remaining();
  for (const std::string& operand : operands) {
    if (operand.size() > 1 && operand[0] == '-') {
      throw UsageError(fmt::format(
          "there is no option {}{}{}", printable(operand),
          operand[1] == '-' ? "" : " (put -- before other words that start with a dash)",
          see_help));
    }
  }
  if (dashes != arguments.end()) operands.insert(operands.end(), dashes + 1, arguments.end());
  Parsed parsed = {std::move(operands), std::nullopt};
  for (const auto& [heading, options] : syntax.groups) {
    for (const Option& option : options) {
      if (declared[option.name]->get_group() != heading) continue;
      for (const std::string& text : declared[option.name]->results()) assign(option, text);
      if (heading == syntax.groups[0].first)
        parsed.given[option.name] = declared[option.name]->results();
    }
  }
  return parsed;
}

}  // namespace mrmpi
