#include "cli/man_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mrmpi {

namespace {

constexpr std::string_view kPage = R"(.TH {program} 1 "" "mrmpi {version}"
.nh
.ad l
.SH NAME
{program} \- index, count and sort text with MapReduce on MPI
.SH SYNOPSIS
\fBmpirun \-np\fR \fIN\fR \fB{program}\fR \fIJOB\fR [\fIoptions\fR] \fIINPUT\fR... \fIOUTPUT\fR
.br
\fB{program}\fR \fITOOL\fR [\fIoptions\fR] \fIOUTPUT\fR ...
.SH DESCRIPTION
A job reads its INPUTs on all ranks, and writes the folder OUTPUT.
An INPUT is a file, a folder, a quoted pattern, or \- for standard input.
It may be compressed, or an archive.
A tool reads such a folder, and needs no MPI.
.SH JOBS
{jobs}.SH OPTIONS OF ALL JOBS
{common}.SH TOOLS
{tools}.SH EXIT STATUS
0 for success, 1 for a failure, 2 for wrong usage, and 75 after a stop with a checkpoint.
.SH SEE ALSO
\fBmpirun\fR(1), \fBsbatch\fR(1), and the manual, which starts at share/doc/mrmpi/README.md
below the prefix of the installation.
)";

/// One line that roff shows as it is, in a request's argument too.
std::string as_roff(std::string_view text) {
  constexpr auto kEscapes = std::to_array<std::pair<char, std::string_view>>(
      {{'\\', "\\e"}, {'-', "\\-"}, {'"', "\\(dq"}, {'\'', "\\(aq"}, {'\n', " "}});
  std::string line = text.starts_with('.') || text.starts_with(' ') ? "\\&" : "";
  for (const char& byte : text) {
    const auto* escape = std::ranges::find(kEscapes, byte, [](auto each) { return each.first; });
    line += escape == kEscapes.end() ? std::string_view(&byte, 1) : escape->second;
  }
  return line;
}

std::string list_options(const Options& options) {
  std::string text;
  for (const Option& option : options) {
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", as_roff(option.name),
                        as_roff(value_name(option)), as_roff(help_with_default(option)));
  }
  return text;
}

std::string list_commands(std::span<const Syntax> commands) {
  std::string text;
  for (const Syntax& syntax : commands) {
    text += fmt::format(".SS \"{} {}\"\n{}\n{}", as_roff(syntax.command), as_roff(syntax.operands),
                        as_roff(syntax.summary), list_options(syntax.groups.front().second));
  }
  return text;
}

}  // namespace

std::string man_page(const std::string& program, std::span<const Syntax> jobs,
                     std::span<const Syntax> tools) {
  return fmt::format(
      kPage, fmt::arg("program", as_roff(program)), fmt::arg("version", MRMPI_VERSION),
      fmt::arg("jobs", list_commands(jobs)), fmt::arg("tools", list_commands(tools)),
      fmt::arg("common", jobs.empty() ? "" : list_options(jobs.front().groups.back().second)));
}

}  // namespace mrmpi
