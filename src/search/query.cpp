#include "search/query.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "mrmpi/detail/error.hpp"

namespace mrmpi::search {

using Kind = Query::Kind;

Query join(Kind kind, std::vector<Query> children) {
  Query joined = {kind};
  for (Query& child : children) {
    if (child.kind == kind) {
      std::ranges::move(child.children, std::back_inserter(joined.children));
    } else if (!child.is_empty()) {
      joined.children.push_back(std::move(child));
    }
  }
  if (joined.children.empty()) return {};
  return joined.children.size() == 1 ? std::move(joined.children[0]) : std::move(joined);
}

Query wrap(Kind kind, Query child) {
  Query wrapped;
  if (child.is_empty()) return wrapped;
  wrapped.kind = kind;
  wrapped.children.push_back(std::move(child));
  return wrapped;
}

void check_term_count(std::size_t terms) {
  if (terms > kMostQueryTerms) {
    throw UsageError(fmt::format("the query has over {} words; shorten it", kMostQueryTerms));
  }
}

}  // namespace mrmpi::search
