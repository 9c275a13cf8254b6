#include "files/pieces.hpp"

#include "base/file.hpp"
#include "base/succeeds.hpp"
#include "files/bzip2_blocks.hpp"
#include "files/decompress.hpp"
#include "files/xz_blocks.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace {

constexpr std::uint64_t kWindowBytes = 256 * kKiB;
/// More than any signature.
constexpr std::uint64_t kOverlapBytes = 16;

/// Compressed data can hold a signature by chance, but hardly a start that decodes.
bool starts_stream(const std::shared_ptr<const File>& file, Codec codec, std::uint64_t offset,
                   const ReadContext& context) {
  ReadContext trial = context;
  return succeeds([&] {
    decompress(read_range(file, offset, file->size() - offset, trial), codec, file->path(), trial)
        ->skip(64 * kKiB);
  });
}

}  // namespace

std::vector<Piece> find_pieces(const std::shared_ptr<const File>& file, Codec codec,
                               std::uint64_t offset, std::uint64_t count, ReadContext& context) {
  if (codec == Codec::xz)
    return offset == 0 ? xz_pieces(*file, count, context) : std::vector<Piece>();
  if (offset == 0) return {Piece()};
  const std::uint64_t end = std::min(offset + count, file->size());
  std::string window;
  for (; offset < end; offset += kWindowBytes) {
    context.poll();
    const std::uint64_t starts = std::min(kWindowBytes, end - offset);
    window.resize(starts + kOverlapBytes);
    window.resize(file->read_at(offset, window));
    if (codec == Codec::bzip2) {
      if (const std::uint64_t bit = find_bzip2_block(window); bit < 8 * starts)
        return {{8 * offset + bit}};
      continue;
    }
    const std::string_view signature = codec == Codec::gzip ? "\x1f\x8b\x08" : "\x28\xb5\x2f\xfd";
    for (std::size_t at = 0; (at = window.find(signature, at)) < starts; ++at) {
      if (starts_stream(file, codec, offset + at, context)) return {{8 * (offset + at)}};
    }
  }
  return {};
}

std::unique_ptr<Stream> decode_piece(const std::shared_ptr<const File>& file, Codec codec,
                                     const Piece& piece, Bzip2Sums& sums, ReadContext& context) {
  std::unique_ptr<Stream> bytes;
  if (codec == Codec::bzip2 && piece.end - piece.begin < 8 * file->size()) {
    bytes = stream_of(bzip2_streams(*file, piece, sums));
    context.bytes_read += (piece.end - piece.begin) / 8;
  } else {
    bytes = read_range(file, piece.begin / 8, (piece.end - piece.begin) / 8, context);
    if (!piece.head.empty())
      bytes = join(join(stream_of(piece.head), std::move(bytes)), stream_of(piece.tail));
  }
  return decompress(std::move(bytes), codec, file->path(), context);
}

}  // namespace mrmpi
