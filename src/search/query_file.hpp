#pragma once

#include <string>
#include <vector>

#include "search/query.hpp"

namespace mrmpi::search {

struct NamedQuery {
  std::string id;
  Query query;
};

/// Reads lines `id<TAB>plain text`, or a Table whose header names the id's column, from a file that
/// is decoded as a job's input would be. Blank lines are passed over, and a spreadsheet's quotes
/// are taken off. Any other line that doesn't fit is an Error.
std::vector<NamedQuery> read_query_file(const std::string& path, Analyzer& analyzer);

}  // namespace mrmpi::search
