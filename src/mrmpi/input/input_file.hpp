#pragma once

#include <cstdint>
#include <string_view>

#include "mrmpi/base/padded.hpp"

namespace mrmpi {

/// A file of the input, or a member of an archive.
struct InputFile {
  /// Its path below the deepest folder common to all INPUTs.
  PaddedView name;
  /// Its place in input order: by name, except that an archive's members go as they are stored.
  std::uint32_t index = 0;
  /// Its place among the files sorted by the bytes of their names.
  std::uint32_t name_rank = 0;
  /// Bytes as stored, before any decoding.
  std::uint64_t size = 0;
  std::int64_t mtime_ns = 0;
};

}  // namespace mrmpi
