#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "mrmpi/detail/byte_set.hpp"
#include "mrmpi/detail/padded.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

/// What an index says of a word in a document.
enum class Postings : std::uint8_t { offsets, counts, positions };

/// A posting is `open`, the document's name, `middle`, the number and `close`. Postings are joined
/// by `between`. In names, `separator`, "%" and control bytes are percent-encoded.
struct PostingSyntax {
  /// The value of the result's "postings" property.
  std::string_view name;
  std::string_view open;
  std::string_view middle;
  std::string_view close;
  std::string_view between;
  char separator;
};

inline constexpr std::array<PostingSyntax, 3> kPostingSyntaxes = {{
    {"offsets", "", ":", "", ",", ','},
    {"counts", "", ":", "", " ", ' '},
    {"positions", " (", ", ", ")", "", ')'},
}};

constexpr const PostingSyntax& syntax_of(Postings postings) {
  return kPostingSyntaxes[static_cast<std::size_t>(postings)];
}

/// The columns of an index's HDF5 part, beside that of the numbers, which has the syntax's name.
inline constexpr const char* kTermsColumn = "terms";
inline constexpr const char* kTermStartsColumn = "term_starts";
inline constexpr const char* kDocumentsColumn = "documents";
inline constexpr const char* kNamesColumn = "names";
/// How far back in the column of names a posting may point, counting each name's size plus 8. A
/// reader that caches this much never reads a name twice.
inline constexpr std::uint64_t kRecentNameBytes = 192 * kMiB;

/// The kind that a result's "postings" property names, if any.
std::optional<Postings> postings_named(std::string_view name);

bool needs_escaping(std::string_view name, const PostingSyntax& syntax);

/// `name` as a posting has it, in `buffer`.
PaddedView escape_name(std::string_view name, const PostingSyntax& syntax, PaddedString& buffer);

/// `name` with `separator`, "%" and control bytes percent-encoded.
std::string escape_name(std::string_view name, char separator);

/// The inverse of escape_name. The view is of `escaped` or of `buffer`.
std::string_view unescape_name(std::string_view escaped, std::string& buffer);

}  // namespace mrmpi
