#pragma once

#include <map>
#include <vector>

#include "compact/stored_text.hpp"
#include "search/query.hpp"
#include "text/tokenizer.hpp"

namespace mrmpi::search {

/// The bytes of a document's text that a word or a phrase takes.
struct Occurrence {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  auto operator<=>(const Occurrence&) const = default;
};

/// Finds a query's words and phrases in a text, other than those under a NOT.
class OccurrenceFinder {
 public:
  /// The query has been through Spellings::find, and must outlive it. `rules` are the index's.
  OccurrenceFinder(const Query& query, const TokenRules& rules);

  /// Returns the occurrences in `text`, in order and each once. `name` is for messages.
  std::vector<Occurrence> find(compact::DocumentText text, std::string_view name);

 private:
  /// A word of a leaf.
  struct Slot {
    const Query* leaf;
    std::size_t index;
  };
  /// A partly matched phrase: the word that it needs next, and the offset at which it began.
  struct Start {
    Slot next;
    std::uint64_t begin;
  };

  void add_leaves(const Query& query);
  void see(std::string_view term, std::uint64_t position, Occurrence word);
  /// Call it when `slot` has matched the word at `position`. Records `so_far` if that was the
  /// leaf's last word, and otherwise waits for the next.
  void go_on(Slot slot, std::uint64_t position, Occurrence so_far);

  Tokenizer tokenizer_;
  std::multimap<std::string_view, Slot> by_spelling_;
  std::vector<Slot> prefixes_;
  /// The partly matched phrases, by the position at which their next word must stand.
  std::multimap<std::uint64_t, Start> starts_;
  std::vector<Occurrence> found_;
};

}  // namespace mrmpi::search
