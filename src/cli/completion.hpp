#pragma once

#include <span>

#include "cli/parser.hpp"

namespace mrmpi {

/// A script that makes bash complete the program's subcommands, their options and those options'
/// choices. It does so after mpirun and srun too, unless they have a completion already.
std::string bash_completion(const std::string& program, std::span<const Syntax> commands);

}  // namespace mrmpi
