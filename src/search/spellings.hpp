#pragma once

#include <span>

#include "compact/index.hpp"
#include "search/analyzer.hpp"

namespace mrmpi::search {

/// Turns each Term's `as_read`, with its prefix, into spellings. If any has one, that takes one
/// pass over all the index's terms.
void find_spellings(std::span<Query> queries, compact::Index& index, Analyzer& analyzer);

}  // namespace mrmpi::search
