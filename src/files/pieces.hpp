#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "files/format.hpp"
#include "files/stream.hpp"

namespace mrmpi {

/// A stretch of a compressed file that can be decoded without the rest: some bzip2 or xz blocks,
/// zstd frames, or gzip members, as BGZF has.
struct Piece {
  /// In bits, since bzip2's blocks don't start at bytes.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  /// For xz, what makes a whole file of the blocks.
  std::string head{};
  std::string tail{};

  auto packed() { return std::tie(begin, end, head, tail); }
};

/// Searches the `count` bytes from `offset` for the start of a piece. Returns the first one found,
/// with only `begin` set, or none. That start is a guess until the piece before it has been decoded
/// without error. xz has an index of its blocks, so there offset 0 gives all the file's pieces, of
/// about `count` bytes each, and other offsets give none.
std::vector<Piece> find_pieces(const std::shared_ptr<const File>& file, Codec codec,
                               std::uint64_t offset, std::uint64_t count, ReadContext& context);

/// What bzip2 has to check across pieces: each block's CRC, and with bit 32 set, each stream's.
using Bzip2Sums = std::vector<std::uint64_t>;

/// The piece's text. It fails unless the piece ends exactly where a block, frame or member does.
std::unique_ptr<Stream> decode_piece(const std::shared_ptr<const File>& file, Codec codec,
                                     const Piece& piece, Bzip2Sums& sums, ReadContext& context);

}  // namespace mrmpi
