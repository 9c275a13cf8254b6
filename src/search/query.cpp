#include "search/query.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"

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

void check_term_count(std::size_t terms) {
  if (terms > kMostQueryTerms) {
    throw UsageError(fmt::format("the query has over {} words; shorten it", kMostQueryTerms));
  }
}

Analyzer::Analyzer(TokenRules rules) : rules_(std::move(rules)), tokenizer_(rules_, kMiB) {}

std::vector<Term> Analyzer::terms_of(std::string_view text) {
  const PaddedString padded(text);
  tokenizer_.start(padded.view());
  std::vector<Term> terms;
  for (auto batch = tokenizer_.next(); batch.size > 0; batch = tokenizer_.next()) {
    for (std::size_t i = 0; i < batch.size; ++i) {
      terms.push_back({std::string(batch[i].text), static_cast<std::uint32_t>(batch[i].position)});
    }
    check_term_count(terms.size());
  }
  return terms;
}

Query Analyzer::words(std::string_view text) {
  std::vector<Query> each;
  for (Term& term : terms_of(text)) each.push_back({Kind::word, {std::move(term)}});
  return join(Kind::any, std::move(each));
}

Query Analyzer::phrase(std::string_view text) {
  std::vector<Term> terms = terms_of(text);
  if (terms.empty()) return {};
  const Kind kind = terms.size() == 1 ? Kind::word : Kind::phrase;
  return {kind, std::move(terms)};
}

Query Analyzer::prefix(std::string_view text) {
  if (!unfiltered_)
    unfiltered_.emplace(TokenRules{rules_.tokens, rules_.letter_case, {}, {}, rules_.folds}, kMiB);
  const PaddedString padded(text);
  unfiltered_->start(padded.view());
  Query last = {Kind::prefix};
  std::size_t offset = 0;
  for (auto batch = unfiltered_->next(); batch.size > 0; batch = unfiltered_->next()) {
    last.prefix = batch[batch.size - 1].text;
    offset = batch[batch.size - 1].offset;
  }
  if (last.prefix.empty()) {
    throw UsageError(fmt::format(
        "{}* has no word before the *; write the start of one, as in aero*", printable(text, 40)));
  }
  // The word itself must match, though its stem be shorter.
  last.terms = terms_of(text.substr(offset));
  std::erase_if(last.terms, [&](const Term& stem) { return stem.text.starts_with(last.prefix); });
  return join(Kind::any, {words(text.substr(0, offset)), std::move(last)});
}

}  // namespace mrmpi::search
