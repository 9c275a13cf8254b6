#include "files/xz_blocks.hpp"

#include <lzma.h>

#include <utility>

#include "base/file.hpp"
#include "files/codecs.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace {

struct FreeIndex {
  void operator()(lzma_index* index) const { lzma_index_end(index, nullptr); }
};
using Index = std::unique_ptr<lzma_index, FreeIndex>;

void check(const File& file, lzma_ret result) {
  if (result != LZMA_OK) fail_damaged(file.path(), "its index can't be read");
}

Index read_index(const File& file, const ReadContext& context) {
  lzma_stream state{};
  const std::unique_ptr<lzma_stream, decltype(&lzma_end)> owner(&state, lzma_end);
  lzma_index* index = nullptr;
  lzma_ret result = lzma_file_info_decoder(&state, &index, context.memory_bytes / 4, file.size());
  std::string bytes(8 * kKiB, '\0');
  for (std::uint64_t offset = 0; result != LZMA_STREAM_END;
       offset = result == LZMA_SEEK_NEEDED ? state.seek_pos : offset + bytes.size()) {
    check(file, result == LZMA_SEEK_NEEDED ? LZMA_OK : result);
    std::string_view in(bytes.data(), file.read_at(offset, bytes));
    std::span<char> none;
    result = with_buffers(state, in, none, [&] { return lzma_code(&state, LZMA_RUN); });
    context.poll();
  }
  return Index(index);
}

/// Gives the piece a stream's header, and the index of its `blocks` with a stream's footer.
void wrap(const File& file, Piece& piece, const lzma_index& blocks, lzma_stream_flags flags) {
  flags.backward_size = lzma_index_size(&blocks);
  piece.head.resize(LZMA_STREAM_HEADER_SIZE);
  piece.tail.resize(flags.backward_size + LZMA_STREAM_HEADER_SIZE);
  auto* tail = reinterpret_cast<std::uint8_t*>(piece.tail.data());
  std::size_t size = 0;
  check(file,
        lzma_stream_header_encode(&flags, reinterpret_cast<std::uint8_t*>(piece.head.data())));
  check(file, lzma_index_buffer_encode(&blocks, tail, &size, piece.tail.size()));
  check(file, lzma_stream_footer_encode(&flags, tail + size));
}

}  // namespace

std::vector<Piece> xz_pieces(const File& file, std::uint64_t piece_bytes,
                             const ReadContext& context) {
  const Index all = read_index(file, context);
  lzma_index_iter at{};
  lzma_index_iter_init(&at, all.get());
  std::vector<Piece> pieces;
  for (Index blocks; lzma_index_iter_next(&at, LZMA_INDEX_ITER_BLOCK) == 0;) {
    if (!blocks) {
      blocks.reset(lzma_index_init(nullptr));
      pieces.push_back({8 * at.block.compressed_file_offset});
    }
    check(file, lzma_index_append(blocks.get(), nullptr, at.block.unpadded_size,
                                  at.block.uncompressed_size));
    Piece& piece = pieces.back();
    piece.end = 8 * (at.block.compressed_file_offset + at.block.total_size);
    if (piece.end - piece.begin >= 8 * piece_bytes ||
        at.block.number_in_stream == at.stream.block_count) {
      wrap(file, piece, *std::exchange(blocks, nullptr), *at.stream.flags);
    }
  }
  return pieces;
}

}  // namespace mrmpi
