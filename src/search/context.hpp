#pragma once

#include <span>
#include <string>
#include <vector>

#include "search/occurrences.hpp"

namespace mrmpi::search {

struct MatchingLine {
  /// Within the document, from 1.
  std::uint64_t number = 0;
  std::string text;
};

// In both functions, `found` must be what OccurrenceFinder found in the same text, and `name` is
// for messages.

/// The lines that hold some of an occurrence.
std::vector<MatchingLine> lines_with(std::span<const Occurrence> found, Stream& text,
                                     std::string_view name);

/// For each occurrence, the line that it starts in, and itself with up to `width` characters on
/// either side. Each line end and tab becomes a space.
std::vector<MatchingLine> concordance(std::span<const Occurrence> found, Stream& text,
                                      std::string_view name, std::size_t width);

}  // namespace mrmpi::search
