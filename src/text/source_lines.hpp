#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/limits.hpp"
#include "files/stream.hpp"
#include "mrmpi/detail/padded.hpp"

namespace mrmpi {

struct SourceLine {
  /// From 1.
  std::uint64_t number = 0;
  std::uint64_t offset = 0;
  /// Without its end or a BOM.
  PaddedView text;
};

using LineUse = std::function<bool(const SourceLine&)>;

/// Shows `use` each line of `text` until it returns false. Throws an Error that names `path` at a
/// line of over `limit_bytes`.
void read_lines(Stream& text, std::string_view path, const LineUse& use,
                std::uint64_t limit_bytes = kLineLimitBytes);

/// The same for a regular file, which is decoded as its first bytes say.
void read_lines(const std::string& path, const LineUse& use,
                std::uint64_t limit_bytes = kLineLimitBytes);

}  // namespace mrmpi
