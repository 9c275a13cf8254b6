#pragma once

#include <deque>
#include <memory>

#include "compact/index.hpp"
#include "search/matcher.hpp"

namespace mrmpi::search {

/// The postings of a query's word, which may stand for several of the index's terms.
class WordPostings {
 public:
  /// `chunks` are those of all the word's terms, in any order. Unless they already follow one
  /// another, they are merged in memory, with positions only if `needs_positions`. Throws if that
  /// takes over `most_bytes`.
  WordPostings(std::vector<compact::Chunk> chunks, compact::Layout layout, bool needs_positions,
               std::uint64_t most_bytes);
  WordPostings(const WordPostings&) = delete;
  WordPostings& operator=(const WordPostings&) = delete;

  [[nodiscard]] std::uint64_t documents() const { return documents_; }
  /// The memory that it holds now, which on_shelf() changes.
  [[nodiscard]] std::uint64_t memory_bytes() const;
  /// Returns the postings on the shelf that starts at `first`. The list must not outlive this
  /// object.
  SharedList on_shelf(compact::DocumentNumber first);

 private:
  class Merger;

  compact::Layout layout_;
  std::vector<compact::Chunk> chunks_;
  std::uint64_t documents_ = 0;
  /// What merged chunks point into.
  std::deque<PaddedString> merged_;
  std::uint64_t merged_bytes_ = 0;

  compact::DocumentNumber shelf_ = 0;
  SharedList list_;
};

}  // namespace mrmpi::search
