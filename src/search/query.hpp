#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mrmpi::search {

/// The limits keep recursion shallow, and sums of scores exact.
inline constexpr std::size_t kMostQueryTerms = 4096;
inline constexpr std::size_t kMostQueryDepth = 64;

/// A word of a query. It stands for all of the index's terms that it matches, as if they were one.
struct Term {
  /// The index's terms that it matches.
  std::vector<std::string> spellings{};
  /// Unless empty, it also matches the terms with this prefix. None of `spellings` has the prefix.
  std::string prefix{};
  /// The word as a reader sees it, if the index may spell it in other ways: `whale` for `Whale,`.
  /// Spellings::find clears it, and adds those spellings and those of words with `prefix`.
  std::string as_read{};
  /// How many words precede it in its phrase, stop words included.
  std::uint32_t position = 0;
};

struct Query {
  enum class Kind : std::uint8_t {
    /// Has one entry in `terms`.
    word,
    /// Has two or more `terms`.
    phrase,
    any,
    all,
    /// Has one child.
    negation,
    /// Has one child. It stands only below `all`, where it adds to the score.
    optional,
  };

  Kind kind = Kind::any;
  std::vector<Term> terms{};
  std::vector<Query> children{};

  [[nodiscard]] bool is_leaf() const { return !terms.empty(); }
  /// Whether nothing is left of it, as when all its words are stop words. An empty query is never
  /// another's child.
  [[nodiscard]] bool is_empty() const { return kind == Kind::any && children.empty(); }
};

/// `children` under `any` or `all`, without the empty ones or a needless level.
Query join(Query::Kind kind, std::vector<Query> children);
/// `child` under `negation` or `optional`, unless it is empty.
Query wrap(Query::Kind kind, Query child);

/// Throws UsageError if `terms` is over kMostQueryTerms.
void check_term_count(std::size_t terms);

}  // namespace mrmpi::search
