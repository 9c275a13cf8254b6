// Any text is either refused as wrong usage, or gives a query of the shape that matchers rely on.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "mrmpi/detail/error.hpp"
#include "search/analyzer.hpp"

namespace {

using mrmpi::search::Analyzer;
using mrmpi::search::Query;

bool is_well_formed(const Query& query) {
  if (!std::ranges::all_of(query.children, is_well_formed)) return false;
  switch (query.kind) {
    case Query::Kind::word:
      return query.terms.size() == 1 &&
             !(query.terms[0].spellings.empty() && query.terms[0].prefix.empty());
    case Query::Kind::phrase:
      return query.terms.size() > 1;
    case Query::Kind::optional:
    case Query::Kind::negation:
      return query.children.size() == 1;
    default:
      return query.children.size() > 1;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static Analyzer plain({}, true);
  static Analyzer filtered({"unicode", "lower", "", {"a"}}, false);
  for (Analyzer* analyzer : {&plain, &filtered}) {
    try {
      const Query query = parse_query({reinterpret_cast<const char*>(data), size}, *analyzer);
      if (!query.is_empty() && !is_well_formed(query)) std::abort();
    } catch (const mrmpi::UsageError& error) {
      if (*error.what() == '\0') std::abort();
    }
  }
  return 0;
}
