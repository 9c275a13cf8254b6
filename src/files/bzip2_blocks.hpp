#pragma once

// A bzip2 stream is "BZh" and a digit, blocks, and an end. A block and the end each start with a
// 48-bit mark and a 32-bit CRC, at any bit. The end is padded to a whole byte.

#include "files/pieces.hpp"

namespace mrmpi {

/// The first bit of `bytes` at which a block starts, or UINT64_MAX.
std::uint64_t find_bzip2_block(std::string_view bytes);

/// The piece's blocks, each as a stream of its own. It adds their CRCs and those of any ends to
/// `sums`.
std::string bzip2_streams(const File& file, const Piece& piece, Bzip2Sums& sums);

/// Whether each stream's CRC matches the CRCs of its blocks. `sums` must cover a whole file, in
/// order.
bool are_consistent(const Bzip2Sums& sums);

}  // namespace mrmpi
