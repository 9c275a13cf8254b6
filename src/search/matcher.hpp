#pragma once

// A query becomes a tree of matchers for one shelf. They work on batches of documents, so the calls
// between them cost little.

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "compact/lengths.hpp"
#include "search/bm25.hpp"

namespace mrmpi::search {

using compact::Place;

/// Past every document of a shelf.
inline constexpr Place kNoPlace = UINT32_MAX;
/// The score of a document that doesn't match.
inline constexpr Score kNoMatch = -1;

/// Documents in rising order, with their scores so far.
struct Hits {
  static constexpr std::size_t kMost = 2048;

  Hits() {}  // NOLINT(modernize-use-equals-default): that would fill the arrays with zeros

  /// Writes the next hit, and keeps it if `is_kept`. There must be room.
  void add(Place place, Score score, bool is_kept = true) {
    places[size] = place;
    scores[size] = score;
    size += is_kept ? 1 : 0;
  }
  [[nodiscard]] std::span<const Place> documents() const { return {places.data(), size}; }

  std::size_t size = 0;
  std::array<Place, kMost> places;
  std::array<Score, kMost> scores;
};

/// Finds and scores the documents that match a part of a query. It only moves forward: each call
/// must be about later documents than all calls before it.
class Matcher {
 public:
  Matcher(Score most, std::uint64_t documents) : bound(most), cost(documents) {}
  virtual ~Matcher() = default;

  /// Sets `hits` to the first matches from `begin` up to `end`, and may leave out those that score
  /// less than `floor`. Returns the `begin` for the next call, which may be past `end`, or kNoPlace
  /// if no match is left.
  virtual Place collect(Place begin, Place end, Score floor, Hits& hits) = 0;
  /// Writes the score of each of `documents`, or kNoMatch.
  virtual void score(std::span<const Place> documents, Score* scores) = 0;

  /// No match scores more.
  const Score bound;
  /// About how many documents it matches.
  const std::uint64_t cost;
};

using Matchers = std::vector<std::unique_ptr<Matcher>>;

struct Shelf {
  compact::DocumentNumber first;
  Place size;
  compact::Lengths& lengths;

  /// Returns the shelf's lengths, indexed by Place. Only those of `documents` are sure to be set.
  [[nodiscard]] const float* lengths_of(std::span<const Place> documents) const {
    return lengths.of_shelf(first, documents);
  }
};

/// The matchers share the lists that they are given.
using SharedList = std::shared_ptr<const compact::PostingList>;

std::unique_ptr<Matcher> match_word(const Shelf& shelf, SharedList list, const Bm25& bm25);

struct PhraseWord {
  SharedList list;
  /// How many words precede it in the phrase.
  std::uint32_t position = 0;
};
std::unique_ptr<Matcher> match_phrase(const Shelf& shelf, std::vector<PhraseWord> words,
                                      const Bm25& bm25);

/// Scores the sum of the children that match. With none, it matches nothing.
std::unique_ptr<Matcher> match_any(Matchers children);

struct Clauses {
  /// A match must match all of these. If there are none, every document of the shelf does.
  Matchers required;
  /// They only add to the score.
  Matchers optional;
  Matchers excluded;
};
std::unique_ptr<Matcher> match_all(const Shelf& shelf, Clauses clauses);

}  // namespace mrmpi::search
