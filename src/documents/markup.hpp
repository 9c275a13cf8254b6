#pragma once

// The tags and entities of SGML, and of the HTML that web collections hold.

#include <optional>

#include "mrmpi/detail/padded.hpp"

namespace mrmpi {

struct Tag {
  /// From < to >.
  PaddedView text;
  /// With a / in an end tag. Empty for a comment or a declaration.
  PaddedView name;

  /// The value of an attribute, without quotes. Empty if there is none.
  [[nodiscard]] PaddedView attribute(std::string_view wanted) const;
};

/// The tag or comment that `text` starts with. A < that starts neither is text.
std::optional<Tag> read_tag(PaddedView text);

/// Copies `text` with its entities replaced by their characters, which are never longer. Unknown
/// ones stay. Returns the copy's end.
char* copy_without_entities(PaddedView text, char* to);

}  // namespace mrmpi
