#pragma once

// How a match is printed. Whatever its name holds, each form parses one way only.

#include <optional>
#include <string_view>
#include <vector>

#include "mrmpi/detail/text_buffer.hpp"
#include "search/best.hpp"
#include "search/context.hpp"
#include "search/measures.hpp"

namespace mrmpi::search {

/// Set with --context.
using Lines = std::optional<std::vector<MatchingLine>>;

/// `name<TAB>score`, or with lines, `name:number:text` for each.
void print_text(TextBuffer& out, const Ranked& match, const Lines& lines);
/// An object, on one line and with no line feed.
void print_json(TextBuffer& out, const Ranked& match, const Lines& lines);
/// A query's lines of a TREC run.
void print_run(TextBuffer& out, std::string_view query_id, std::span<const Ranked> matches);
/// Returns what trec_eval would read from the match's line of a run, with its grade. `grades` may
/// have the name as it is, or as printed.
RunLine as_run_line(const Ranked& match, const Grades& grades);
/// Prints the measures' means as trec_eval does. The run had up to `top` documents for each query.
void print_measures(TextBuffer& out, const Measures& measures, std::uint64_t top);

}  // namespace mrmpi::search
