#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/build_settings.hpp"
#include "support/process.hpp"

namespace mrmpi::test {

/// Starts `program` on `ranks` ranks through mpirun, or alone if `ranks` is 0.
Process start_ranks(int ranks, const std::string& program, const Arguments& arguments,
                    const Environment& extra = {});

/// Runs the mrmpi program to its end.
Result mrmpi(int ranks, const Arguments& arguments, const Environment& extra = {});

/// Runs the program that holds the jobs of tests/programs to its end.
Result test_jobs(int ranks, const Arguments& arguments, const Environment& extra = {});

/// The bytes of each of a result's part files, in the order of their names.
std::vector<std::string> read_parts(const std::filesystem::path& output);

/// The lines of all of a result's parts, sorted and without their ends.
std::vector<std::string> sorted_lines(const std::filesystem::path& output);

}  // namespace mrmpi::test
