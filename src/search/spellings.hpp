#pragma once

#include <filesystem>

#include "compact/index.hpp"
#include "search/analyzer.hpp"

namespace mrmpi::search {

/// Knows in which of an index's terms a reader sees a word. That is a table, which is derived from
/// the index when it is first needed, through files in `scratch`.
class Spellings {
 public:
  Spellings(compact::Index& index, Analyzer& analyzer, std::filesystem::path scratch)
      : index_(index), analyzer_(analyzer), scratch_(std::move(scratch)) {}

  /// Gives each Term that is `as_read` its spellings.
  void find(Query& query);

 private:
  const compact::Table& words();

  compact::Index& index_;
  Analyzer& analyzer_;
  std::filesystem::path scratch_;
  std::unique_ptr<compact::Table> words_;
};

}  // namespace mrmpi::search
