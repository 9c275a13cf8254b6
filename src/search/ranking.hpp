#pragma once

#include <map>
#include <vector>

#include "search/best.hpp"
#include "search/query.hpp"
#include "search/word_postings.hpp"

namespace mrmpi::search {

/// Answers queries from an index, and keeps what the next query may use again.
class Ranker {
 public:
  /// `index` must outlive it.
  Ranker(compact::Index& index, Bm25Parameters parameters);

  /// Throws if the index can't answer the query.
  void check(const Query& query) const;
  /// The `top` best matches, best first, with ties in the order of names. They are exactly those
  /// that scoring every match would give. `top` is 1 or more. The query has been through
  /// Spellings::find.
  /// The names last until the next call.
  std::vector<Ranked> rank(const Query& query, std::uint64_t top);

 private:
  void rank_shelf(const Query& query, const Shelf& shelf);
  std::unique_ptr<Matcher> match(const Query& query, const Shelf& shelf);
  std::unique_ptr<Matcher> match_leaf(const Query& leaf, const Shelf& shelf);
  WordPostings& postings_of(const Query& leaf, const Term& term);

  compact::Index& index_;
  Bm25Parameters parameters_;
  compact::Lengths lengths_;
  /// By kind of leaf, prefix and terms.
  std::map<std::tuple<Query::Kind, std::string, std::vector<std::string>>, WordPostings,
           std::less<>>
      words_;
  std::uint64_t word_bytes_ = 0;
  Hits hits_;
  Best best_;
};

}  // namespace mrmpi::search
