#pragma once

#include <span>

#include "cli/parser.hpp"

namespace mrmpi {

/// The program's man page, in roff. The last group of each job's options is the same for all.
std::string man_page(const std::string& program, std::span<const Syntax> jobs,
                     std::span<const Syntax> tools);

}  // namespace mrmpi
