#include "search/spellings.hpp"

#include <algorithm>
#include <unordered_map>

namespace mrmpi::search {

namespace {

void list_unspelled(Query& query, std::vector<Term*>& terms) {
  for (Term& term : query.terms) {
    if (!term.as_read.empty()) terms.push_back(&term);
  }
  for (Query& child : query.children) list_unspelled(child, terms);
}

}  // namespace

void find_spellings(std::span<Query> queries, compact::Index& index, Analyzer& analyzer) {
  std::vector<Term*> terms;
  for (Query& query : queries) list_unspelled(query, terms);
  if (terms.empty()) return;

  std::unordered_map<std::string_view, std::vector<std::string>> by_word;
  std::vector<Term*> prefixes;
  for (Term* term : terms) {
    by_word[term->as_read];
    if (!term->prefix.empty()) prefixes.push_back(term);
  }
  PaddedView spelling;
  const std::function<void(PaddedView)> note = [&](PaddedView word) {
    if (const auto found = by_word.find(word); found != by_word.end())
      found->second.emplace_back(spelling);
    for (Term* term : prefixes) {
      if (word.starts_with(term->prefix)) term->spellings.emplace_back(spelling);
    }
  };
  index.for_each_entry(
      "", [&](const compact::Entry& entry) { analyzer.read_term(spelling = entry.key, note); });

  for (Term* term : terms) {
    std::vector<std::string>& all = term->spellings;
    std::ranges::copy(by_word[term->as_read], std::back_inserter(all));
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
  }
  for (Term* term : terms) term->as_read = term->prefix = "";
}

}  // namespace mrmpi::search
