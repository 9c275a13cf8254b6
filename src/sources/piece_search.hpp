#pragma once

#include <span>

#include "files/opener.hpp"

namespace mrmpi {

class World;

/// A compressed file on disk. Its entry's `codec` is how it is compressed.
struct Packed {
  Entry entry;
  std::string name;
  /// Whether the file is a tar, which is worth unpacking even if only one rank can decode it.
  bool is_tar = false;

  /// Whether unpacking writes the text to disk. A tar's always is, but other gzip and zstd files
  /// are quicker to decode again.
  [[nodiscard]] bool needs_copy() const { return is_tar || !decodes_quickly(entry.codec); }
};

/// Collective. Cuts each file into pieces of about `piece_bytes`, with the ranks sharing the
/// search. A file that can't be cut well, or is a tar that one rank can decode in time, gets none.
std::vector<std::vector<Piece>> search_pieces(World& world, std::span<const Packed> files,
                                              std::uint64_t piece_bytes, Opener& opener,
                                              ReadContext& context);

}  // namespace mrmpi
