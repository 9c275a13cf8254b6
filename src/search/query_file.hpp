#pragma once

#include <string>
#include <vector>

namespace mrmpi::search {

struct NamedQuery {
  std::string id;
  /// Plain words.
  std::string text;
};

/// Reads lines `id<TAB>text`, a table, JSON objects or TREC topics, whichever the file's start
/// shows. A query that lacks its id or its text, or repeats an id, is an Error.
std::vector<NamedQuery> read_query_file(const std::string& path);

}  // namespace mrmpi::search
