#include "cli/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/environment.hpp"
#include "base/library.hpp"
#include "cli/completion.hpp"
#include "cli/man_page.hpp"
#include "cli/parser.hpp"
#include "mrmpi/program.hpp"
#include "tools/tool.hpp"

namespace mrmpi {

namespace {

struct ToolEntry {
  std::string_view name;
  const char* summary;
  const char* operands;
  std::unique_ptr<Tool> (*make)();
};

constexpr auto kTools = std::to_array<ToolEntry>({
    {"cat", "Print a result as text, in one key order", "OUTPUT", make_cat},
    {"search", "Rank an index's documents by words, prefix*, \"phrases\", AND, OR and NOT",
     "OUTPUT QUERY", make_search},
    {"show", "Print the text of an index's documents", "OUTPUT ID...", make_show},
    {"export", "Write an index for other search engines", "OUTPUT FILE", make_export},
});

Syntax syntax_of(const std::string& program, const ToolEntry& entry,
                 const std::shared_ptr<Tool>& tool) {
  return {program,        std::string(entry.name),        entry.summary,
          entry.operands, {{"Options", tool->options()}}, tool};
}

/// The text of --man, or else of --bash-completion.
std::string describe(const std::string& program, bool as_man_page) {
  auto* const syntax_of_job =
      reinterpret_cast<JobSyntax*>(load_symbol("engine", "mrmpi_job_syntax"));
  std::vector<Syntax> all(commands().size());
  for (std::size_t i = 0; i < all.size(); ++i) syntax_of_job(program, commands()[i], all[i]);
  std::ranges::sort(all, {}, &Syntax::command);
  for (const ToolEntry& entry : kTools) all.push_back(syntax_of(program, entry, entry.make()));
  return as_man_page ? man_page(program, std::span(all).first(commands().size()),
                                std::span(all).last(kTools.size()))
                     : bash_completion(program, all);
}

ExitStatus dispatch(const std::string& program, const Arguments& arguments) {
  const std::string first = arguments.empty() ? "" : arguments[0];
  const auto* entry = std::ranges::find(kTools, first, &ToolEntry::name);
  if (first == "--help" || first == "-h" || first == "help") {
    show(overview(program));
  } else if (first == "--version") {
    show(fmt::format("mrmpi {}\n", MRMPI_VERSION));
  } else if (first == "--man" || first == "--bash-completion") {
    show(describe(program, first == "--man"));
  } else if (entry == kTools.end() || std::ranges::count(commands(), first, &Command::name) > 0) {
    return reinterpret_cast<Engine*>(load_symbol("engine", "mrmpi_engine"))(program, arguments);
  } else {
    const std::shared_ptr<Tool> tool = entry->make();
    const Parsed parsed =
        parse_arguments(syntax_of(program, *entry, tool), {arguments.begin() + 1, arguments.end()});
    parsed.help ? show(*parsed.help) : tool->run(parsed.operands);
  }
  return ExitStatus::success;
}

}  // namespace

std::string overview(const std::string& program) {
  std::string text = fmt::format(
      "Usage: mpirun -np N {0} JOB [options] INPUT... OUTPUT\n"
      "       {0} JOB --help\n"
      "       {0} --version | --man | --bash-completion\n",
      program);
  const auto list = [&](const char* heading, auto entries) {
    std::ranges::sort(entries, {}, [](const auto& entry) { return entry.name; });
    text += heading;
    for (const auto& entry : entries)
      text += fmt::format("  {:<16}{}\n", entry.name, entry.summary);
  };
  list("\nJobs:\n", commands());
  list("\nTools for results, run without mpirun:\n", kTools);
  return text;
}

void show(const std::string& text) {
  if (environment_number("PMIX_RANK").value_or(0) == 0) std::fputs(text.c_str(), stdout);
}

std::vector<Command>& commands() {
  static std::vector<Command> registered;
  return registered;
}

int run(int argc, char** argv) {
  try {
    return static_cast<int>(
        dispatch(std::filesystem::path(argv[0]).filename(), {argv + 1, argv + argc}));
  } catch (const std::exception& failure) {
    const auto* error = dynamic_cast<const Error*>(&failure);
    if (*failure.what() != '\0') tell_user(failure.what());
    return static_cast<int>(error != nullptr ? error->status() : ExitStatus::failure);
  }
}

}  // namespace mrmpi
