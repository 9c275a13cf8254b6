#include "search/occurrences.hpp"

#include <algorithm>

#include "text/source_lines.hpp"

namespace mrmpi::search {

OccurrenceFinder::OccurrenceFinder(const Query& query, const TokenRules& rules)
    : tokenizer_(rules, 16 * kMiB) {
  add_leaves(query);
}

void OccurrenceFinder::add_leaves(const Query& query) {
  if (query.kind == Query::Kind::negation) return;
  for (const Query& child : query.children) add_leaves(child);
  if (!query.is_leaf()) return;
  for (const std::string& spelling : query.terms[0].spellings)
    by_spelling_.emplace(spelling, Slot{&query, 0});
  if (!query.terms[0].prefix.empty()) prefixes_.push_back({&query, 0});
}

void OccurrenceFinder::go_on(Slot slot, std::uint64_t position, Occurrence so_far) {
  const std::vector<Term>& terms = slot.leaf->terms;
  if (++slot.index == terms.size()) return found_.push_back(so_far);
  starts_.emplace(position + terms[slot.index].position - terms[slot.index - 1].position,
                  Start{slot, so_far.begin});
}

void OccurrenceFinder::see(std::string_view term, std::uint64_t position, Occurrence word) {
  while (!starts_.empty() && starts_.begin()->first <= position) {
    const auto [wanted, start] = *starts_.begin();
    starts_.erase(starts_.begin());
    const Term& next = start.next.leaf->terms[start.next.index];
    if (wanted == position && std::ranges::binary_search(next.spellings, term))
      go_on(start.next, position, {start.begin, word.end});
  }
  for (auto [at, end] = by_spelling_.equal_range(term); at != end; ++at)
    go_on(at->second, position, word);
  for (const Slot slot : prefixes_) {
    if (term.starts_with(slot.leaf->terms[0].prefix)) go_on(slot, position, word);
  }
}

std::vector<Occurrence> OccurrenceFinder::find(compact::DocumentText text, std::string_view name) {
  found_.clear();
  starts_.clear();
  tokenizer_.start({});
  // The tokenizer is given lines without their ends, so its offsets fall behind the text's.
  std::uint64_t given = 0;
  std::size_t fields = 0;
  read_lines(*text.text, name, [&](const SourceLine& line) {
    const std::vector<std::uint64_t>& field_starts = *text.field_starts;
    for (; fields < field_starts.size() && field_starts[fields] <= line.offset; ++fields)
      starts_.clear();
    tokenizer_.append(line.text);
    for (WordBatch batch; (batch = tokenizer_.next()).size > 0;) {
      const std::uint64_t base = line.offset + batch.offset - given;
      for (std::size_t i = 0; i < batch.size; ++i) {
        const Word word = batch[i];
        const std::uint32_t* const edges = batch.edges + 2 * (word.position - batch.position);
        see(word.text, word.position, {base + edges[0], base + edges[1]});
      }
    }
    given += line.text.size();
    return true;
  });
  std::ranges::sort(found_);
  found_.erase(std::unique(found_.begin(), found_.end()), found_.end());
  return std::move(found_);
}

}  // namespace mrmpi::search
