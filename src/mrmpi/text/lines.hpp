#pragma once

#include <cstdint>
#include <span>

#include "mrmpi/base/padded.hpp"

namespace mrmpi {

/// Cuts text into lines, which end in LF, CRLF or a lone CR; the last needs no end.
class LineSplitter {
 public:
  /// The lines of `text` without their ends, blank ones included. Valid until the next call.
  std::span<const PaddedView> split(PaddedView text);
};

}  // namespace mrmpi
