#pragma once

// Tables that `search` makes from a result. They lie in one file, one after another. Then come the
// offset of each and of the last one's end, and a stamp, in 8 bytes each.

#include <filesystem>
#include <functional>

#include "compact/index.hpp"

namespace mrmpi::compact {

struct Derivation {
  /// One of kDerivedFiles.
  const char* name;
  std::uint32_t tables;
  /// Writes the entries of each table in turn.
  std::function<void(std::uint32_t table, EntrySink& entries)> write;
  /// Said to the user if the result is large.
  std::string notice{};
};

/// Makes the tables, with temporary files in `scratch`, and returns their opener. If the result is
/// large and its folder can be written, they are saved there, and used until its files change.
Index::OpenTable derived_tables(const Result& result, const Derivation& derivation,
                                const std::filesystem::path& scratch);

}  // namespace mrmpi::compact
