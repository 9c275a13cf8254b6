#pragma once

#include <optional>
#include <string>

#include "mrmpi/options.hpp"
#include "search/bm25.hpp"

namespace mrmpi::search {

/// What the command line of `search` says.
struct SearchOptions {
  /// Returns the options, bound to the members.
  Options declare();
  /// Call it after parsing. Fills in the defaults, and throws UsageError if the options and
  /// operands don't go together.
  void settle(const Arguments& operands);

  std::uint64_t top = 0;
  Bm25Parameters bm25;
  bool json = false;
  bool context = false;
  std::optional<std::uint64_t> width;
  std::string sources;
  std::string queries;
  std::string match;
  std::string qrels;

 private:
  // As typed.
  Arguments top_;
  Arguments width_;
};

}  // namespace mrmpi::search
