#pragma once

#include <string>

#include "mrmpi/detail/error.hpp"
#include "mrmpi/options.hpp"

namespace mrmpi {

/// Runs the job that `arguments` name, and tells the user of any failure. It is the symbol
/// mrmpi_engine of a library that is loaded on first use, so that tools start without MPI.
using Engine = ExitStatus(const std::string& program, const Arguments& arguments);

struct Command;
struct Outcome;
struct Syntax;

/// The symbol mrmpi_job_syntax, which sets `syntax` to a command's, with its options' defaults.
using JobSyntax = void(const std::string& program, const Command& command, Syntax& syntax);

/// The symbol mrmpi_test_engine, which runs a command any number of times, and throws if it fails.
/// `sums` gets its steps' counters and totals.
using TestEngine = void(const Command& command, const Arguments& arguments, Outcome& sums);

/// The text of --help.
std::string overview(const std::string& program);

/// Prints on stdout, unless a launcher has started this process as a later rank.
void show(const std::string& text);

}  // namespace mrmpi
