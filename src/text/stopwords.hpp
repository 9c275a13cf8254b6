#pragma once

#include <cstdint>
#include <string>

namespace mrmpi {

/// Reads a stop-word file, which is UTF-8 unless a BOM says otherwise, and returns its words joined
/// by line feeds. In the file, whitespace separates them, and a word that starts with `#` or `|`
/// begins a comment, unless it is all that its line holds. Throws if the list is too large for a
/// --memory of `memory_bytes`.
std::string read_stopwords(const std::string& path, std::uint64_t memory_bytes);

/// Whether `path` names the built-in list, which read_stopwords() then gives, and no file.
bool is_built_in_list(const std::string& path);

/// A list takes up to this many times its size in memory, with the copies for result.json.
inline constexpr std::uint64_t kStopwordCost = 10;

}  // namespace mrmpi
