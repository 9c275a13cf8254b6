#pragma once

#include <cstdint>
#include <functional>

#include "mrmpi/base/padded.hpp"
#include "mrmpi/input/stream.hpp"

namespace mrmpi::search {

struct SourceLine {
  /// From 1.
  std::uint64_t number = 0;
  std::uint64_t offset = 0;
  /// Without its end or a BOM.
  PaddedView text;
};

/// Shows `use` each line of `text` until it returns false.
void read_lines(Stream& text, const std::function<bool(const SourceLine&)>& use);

}  // namespace mrmpi::search
