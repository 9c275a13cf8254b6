#pragma once

#include <string>
#include <vector>

namespace mrmpi {

/// The words of a stop-word file, which is UTF-8, or UTF-16 with a BOM. Whitespace separates them,
/// and a word that starts with `#` or `|` begins a comment, unless it is all that its line holds.
std::vector<std::string> read_stopwords(const std::string& path);

}  // namespace mrmpi
