#pragma once

#include <span>
#include <vector>

#include "mrmpi/base/byte_set.hpp"
#include "mrmpi/base/padded.hpp"
#include "mrmpi/text/scan.hpp"

namespace mrmpi {

/// Cuts text into lines, which end in LF, CRLF or a lone CR; the last needs no end.
class LineSplitter {
 public:
  /// The lines of `text` without their ends, blank ones included. Valid until the next call.
  std::span<const PaddedView> split(PaddedView text);

 private:
  OffsetBuffer ends_;
  std::vector<PaddedView> lines_;
};

/// Whether `byte` is in kWhitespace.
constexpr bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

/// `text` without the ASCII whitespace at its ends.
inline PaddedView trim(PaddedView text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return text;
}

inline bool is_blank(PaddedView text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return text.empty();
}

}  // namespace mrmpi
