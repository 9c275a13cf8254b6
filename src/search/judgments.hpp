#pragma once

#include <map>
#include <string>

namespace mrmpi::search {

/// How relevant each judged document is to a query, by name. From 1 up, it is relevant.
using Grades = std::map<std::string, int, std::less<>>;
/// By the query's id.
using Judgments = std::map<std::string, Grades>;

/// Reads TREC's lines `query 0 document grade`, or BEIR's `query document grade`, with or without a
/// header. A line that fits neither, or grades a document a second way, is an Error.
Judgments read_judgments(const std::string& path);

}  // namespace mrmpi::search
