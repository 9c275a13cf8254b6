#include "search/ranking.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi::search {

using Kind = Query::Kind;

namespace {

/// The cache of words' postings is cleared between two queries once it holds this much.
constexpr std::uint64_t kKeptWordBytes = 128 * kMiB;
constexpr std::uint64_t kMostWordBytes = 2 * kGiB;
/// How many of a query's words get a pass of their own.
constexpr std::size_t kMostPasses = 3;

}  // namespace

Ranker::Ranker(compact::Index& index, Bm25Parameters parameters)
    : index_(index),
      parameters_(parameters),
      lengths_(index, index.facts().layout.shelf_size()),
      best_(index.documents()) {}

void Ranker::check(const Query& query) const {
  for (const Query& child : query.children) check(child);
  if (query.kind != Kind::phrase || index_.facts().layout.has_positions) return;
  throw Error(
      fmt::format("a phrase needs positions, and {} has none; run `mrmpi index` without "
                  "--no-positions, or run positionindex",
                  printable(index_.result().folder().native())));
}

std::vector<Ranked> Ranker::rank(const Query& query, std::uint64_t top) {
  check(query);
  if (word_bytes_ > kKeptWordBytes) {
    words_.clear();
    word_bytes_ = 0;
  }
  const compact::Facts& facts = index_.facts();
  const std::uint64_t shelf_size = facts.layout.shelf_size();
  best_.start(top);
  compact::DocumentNumber first = 0;
  do {
    const auto size = static_cast<Place>(std::min(shelf_size, facts.documents - first));
    rank_shelf(query, {first, size, lengths_});
  } while ((first += shelf_size) < facts.documents);
  return best_.take();
}

/// Going through the documents in order, the floor would rise only slowly. So for `a b c`, with `a`
/// the strongest, the documents with `a` come first, then those with `b` but not `a`, and so on. By
/// then the rest can seldom reach the floor.
void Ranker::rank_shelf(const Query& query, const Shelf& shelf) {
  const auto run = [&](Matcher& matcher) {
    for (Place at = 0; at < shelf.size && matcher.bound >= best_.floor();) {
      at = matcher.collect(at, shelf.size, best_.floor(), hits_);
      best_.add(shelf.first, hits_);
    }
  };
  if (query.kind != Kind::any) return run(*match(query, shelf));

  std::vector<std::pair<Score, const Query*>> order;
  order.reserve(query.children.size());
  for (const Query& child : query.children) order.emplace_back(match(child, shelf)->bound, &child);
  std::ranges::stable_sort(order, std::greater(), [](const auto& each) { return each.first; });
  for (std::size_t lead = 0; lead < std::min(order.size(), kMostPasses + 1); ++lead) {
    Clauses clauses;
    Matchers leads;
    for (std::size_t i = 0; i < order.size(); ++i) {
      Matchers& role = i < lead                           ? clauses.excluded
                       : i == lead || lead == kMostPasses ? leads
                                                          : clauses.optional;
      role.push_back(match(*order[i].second, shelf));
    }
    clauses.required.push_back(match_any(std::move(leads)));
    const std::unique_ptr<Matcher> pass = match_all(shelf, std::move(clauses));
    if (pass->bound < best_.floor()) break;
    run(*pass);
  }
}

std::unique_ptr<Matcher> Ranker::match(const Query& query, const Shelf& shelf) {
  if (query.is_leaf()) return match_leaf(query, shelf);
  Clauses clauses;
  if (query.kind == Kind::any) {
    for (const Query& child : query.children) clauses.optional.push_back(match(child, shelf));
    return match_any(std::move(clauses.optional));
  }
  for (const Query& child : query.kind == Kind::all ? query.children : std::span(&query, 1)) {
    if (child.kind == Kind::negation) {
      clauses.excluded.push_back(match(child.children[0], shelf));
    } else if (child.kind == Kind::optional) {
      clauses.optional.push_back(match(child.children[0], shelf));
    } else {
      clauses.required.push_back(match(child, shelf));
    }
  }
  return match_all(shelf, std::move(clauses));
}

std::unique_ptr<Matcher> Ranker::match_leaf(const Query& leaf, const Shelf& shelf) {
  const compact::Facts& facts = index_.facts();
  std::vector<PhraseWord> words;
  double weight = 0;
  for (const Term& term : leaf.terms) {
    WordPostings& word = postings_of(leaf, term);
    word_bytes_ -= word.memory_bytes();
    words.push_back({word.on_shelf(shelf.first), term.position});
    word_bytes_ += word.memory_bytes();
    weight += Bm25::idf(facts.documents, word.documents());
  }
  if (std::ranges::any_of(words, [](auto& word) { return word.list->documents() == 0; }))
    return match_any({});
  const Bm25 bm25(parameters_,
                  static_cast<double>(facts.terms) / static_cast<double>(facts.documents), weight);
  return leaf.kind == Kind::phrase ? match_phrase(shelf, std::move(words), bm25)
                                   : match_word(shelf, std::move(words[0].list), bm25);
}

WordPostings& Ranker::postings_of(const Query& leaf, const Term& term) {
  const auto key = std::tie(leaf.kind, term.prefix, term.spellings);
  if (const auto found = words_.find(key); found != words_.end()) return found->second;

  std::vector<compact::Chunk> chunks;
  for (const std::string& spelling : term.spellings) index_.find_chunks(spelling, chunks);
  if (!term.prefix.empty()) {
    index_.for_each_entry(term.prefix, [&](const compact::Entry& entry) {
      chunks.push_back(index_.chunk_of(entry));
      if (chunks.size() * sizeof chunks[0] < kMostWordBytes / 2) return;
      throw Error(fmt::format("{}* matches too many terms; make the prefix longer",
                              printable(term.prefix)));
    });
  }
  WordPostings& word =
      words_
          .try_emplace(key, std::move(chunks), index_.facts().layout, leaf.kind == Kind::phrase,
                       kMostWordBytes - std::min(kMostWordBytes, word_bytes_))
          .first->second;
  word_bytes_ += word.memory_bytes();
  return word;
}

}  // namespace mrmpi::search
