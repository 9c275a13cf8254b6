#include "tools/search_options.hpp"

#include <fmt/format.h>

#include "base/number.hpp"
#include "base/valued_option.hpp"

namespace mrmpi::search {

namespace {

constexpr double kMostK1 = 100;
constexpr std::uint64_t kMostWidth = 1000;

std::optional<std::uint64_t> last_number(const char* option, const Arguments& typed) {
  if (typed.empty()) return std::nullopt;
  if (const auto number = parse_number<std::uint64_t>(typed.back())) return number;
  throw UsageError(
      fmt::format("{} takes a whole number, not \"{}\"", option, printable(typed.back())));
}

void insist(bool holds, const std::string& message) {
  if (!holds) throw UsageError(message);
}

}  // namespace

Options SearchOptions::declare() {
  return {
      valued("--top", "N", &top_, "Documents for each query (default: 10; with --queries 1000)"),
      {"--k1", &bm25.k1, "BM25: how much repeats of a word count"},
      {"--b", &bm25.b, "BM25: how much a document's length counts against it"},
      {"--json", &json, "Print a JSON array"},
      {"--context", &context, "Print the matching lines, as grep -n would"},
      valued("--width", "N", &width_, "Print each match with N characters on either side"),
      valued("--queries", "FILE", &queries, "In place of QUERY, answer many and print a TREC run"),
      {"--match",
       &match,
       "How the words of --queries combine (default: any)",
       {"any", "all", "phrase"}},
      valued("--qrels", "FILE", &qrels, "In place of the run, print its MAP, nDCG and more"),
  };
}

void SearchOptions::settle(const Arguments& operands) {
  top = last_number("--top", top_).value_or(queries.empty() ? 10 : 1000);
  width = last_number("--width", width_);
  context = context || width;
  insist(!operands.empty() && (operands.size() > 1) == queries.empty(),
         "give an index's OUTPUT folder, and then either a QUERY or --queries FILE");
  insist(top > 0, "--top must be 1 or more");
  insist(width <= kMostWidth, fmt::format("--width can be {} at most", kMostWidth));
  insist(bm25.k1 >= 0 && bm25.k1 <= kMostK1, fmt::format("--k1 must be from 0 to {}", kMostK1));
  insist(bm25.b >= 0 && bm25.b <= 1, "--b must be from 0 to 1");
  insist(queries.empty() || !(json || context),
         "--queries prints a TREC run; leave out --json, --context and --width");
  insist(!queries.empty() || (match.empty() && qrels.empty()),
         "--match and --qrels are for --queries; give that too");
  insist(sources.empty() || context, "--sources is for --context; give both");
}

}  // namespace mrmpi::search
