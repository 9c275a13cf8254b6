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
  /// It matches these terms,
  std::vector<std::string> spellings{};
  /// and those that start so, unless this is empty. None of the spellings does.
  std::string prefix{};
  /// If set, Spellings::find must first add the terms in which a reader sees this word, or one with
  /// the prefix.
  std::string as_read{};
  /// How many words precede it in its phrase, stop words included.
  std::uint32_t position = 0;
};

struct Query {
  enum class Kind : std::uint8_t {
    /// One of `terms`.
    word,
    /// Two or more.
    phrase,
    any,
    all,
    /// One of `children`.
    negation,
    /// One of `children`. It stands only below `all`, where it adds to the score.
    optional,
  };

  Kind kind = Kind::any;
  std::vector<Term> terms{};
  std::vector<Query> children{};

  [[nodiscard]] bool is_leaf() const { return !terms.empty(); }
  /// As when all its words are stop words. No query has such a child.
  [[nodiscard]] bool is_empty() const { return kind == Kind::any && children.empty(); }
};

/// `children` under `any` or `all`, without the empty ones or a needless level.
Query join(Query::Kind kind, std::vector<Query> children);
/// `child` under `negation` or `optional`, unless it is empty.
Query wrap(Query::Kind kind, Query child);

/// Throws UsageError if `terms` is over kMostQueryTerms.
void check_term_count(std::size_t terms);

}  // namespace mrmpi::search
