#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "files/reopener.hpp"
#include "search/ranking.hpp"

namespace mrmpi::search {

struct MatchingLine {
  std::uint64_t number = 0;
  std::string text;
};

/// Finds the lines of ranked documents that hold a query's words, other than those under a NOT.
class ContextFinder {
 public:
  /// Throws unless the index has offsets into files. `root` is where they are; empty for where they
  /// were.
  ContextFinder(Index& index, const std::string& root);

  void locate(const Query& query, std::span<const Ranked> ranked);
  /// Of a located document. Throws if its file has gone or changed.
  std::vector<MatchingLine> lines_of(DocumentId document);

 private:
  void add_offsets(const Query& query);

  Index& index_;
  std::filesystem::path root_;
  Reopener sources_;
  /// By escaped name.
  std::map<std::string, std::vector<std::uint64_t>, std::less<>> offsets_;
};

}  // namespace mrmpi::search
