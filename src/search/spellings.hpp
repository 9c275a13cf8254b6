#pragma once

#include <filesystem>

#include "compact/index.hpp"
#include "search/analyzer.hpp"

namespace mrmpi::search {

/// Finds the terms of an index in which a reader sees a word, such as `Whale` and `whale,` for
/// whale. Its table is derived from the index on first use, with temporary files in `scratch`.
class Spellings {
 public:
  Spellings(compact::Index& index, Analyzer& analyzer, std::filesystem::path scratch)
      : index_(index), analyzer_(analyzer), scratch_(std::move(scratch)) {}

  /// Fills in the spellings of each Term of `query` that has `as_read`. Call it before ranking.
  void find(Query& query);

 private:
  const compact::Table& words();

  compact::Index& index_;
  Analyzer& analyzer_;
  std::filesystem::path scratch_;
  std::unique_ptr<compact::Table> words_;
};

}  // namespace mrmpi::search
