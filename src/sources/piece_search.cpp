#include "sources/piece_search.hpp"

#include "base/succeeds.hpp"
#include "cluster/world.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace {

/// A rank that has found no start in this much of a file takes it to have none.
constexpr std::uint64_t kLongestSearch = 16 * kMiB;

/// Ends each piece where the next starts. Returns whether they are fit to be shared.
bool complete(std::vector<Piece>& pieces, const Packed& file, std::uint64_t piece_bytes) {
  if (pieces.size() < 2) return false;
  if (file.entry.codec == Codec::xz) return true;
  std::ranges::sort(pieces, {}, &Piece::begin);
  // A piece of bzip2 is held in memory. Without a copy, reading from inside a piece decodes its
  // start.
  const std::uint64_t most_bytes =
      2 * piece_bytes + (file.entry.codec == Codec::bzip2 ? kMiB : kLongestSearch);
  std::uint64_t end = 8 * file.entry.size;
  for (auto piece = pieces.rbegin(); piece != pieces.rend(); end = piece++->begin) {
    piece->end = end;
    if (piece->end - piece->begin > 8 * most_bytes) return false;
  }
  return end == 0;
}

}  // namespace

std::vector<std::vector<Piece>> search_pieces(World& world, std::span<const Packed> files,
                                              std::uint64_t piece_bytes, Opener& opener,
                                              ReadContext& context) {
  std::uint64_t total_bytes = 0;
  for (const Packed& file : files) total_bytes += file.entry.size;
  std::vector<std::pair<std::uint64_t, Piece>> found;
  world.together([&] {
    for (std::uint64_t index = 0, turn = 0; index < files.size(); ++index) {
      const Packed& file = files[index];
      if (file.entry.codec == Codec::zlib || file.entry.codec == Codec::lzw ||
          (file.is_tar && file.entry.size <= total_bytes / world.size()))
        continue;
      std::uint64_t in_vain = 0;
      for (std::uint64_t offset = 0; offset < file.entry.size; offset += piece_bytes) {
        if (turn++ % world.size() != world.rank() || in_vain >= kLongestSearch) continue;
        const std::uint64_t count =
            offset == 0 ? piece_bytes : std::min(piece_bytes, kLongestSearch);
        in_vain += count;
        succeeds([&] {
          for (Piece& piece : find_pieces(opener.open_file(file.entry, file.name), file.entry.codec,
                                          offset, count, context)) {
            found.emplace_back(index, std::move(piece));
            in_vain = 0;
          }
        });
      }
    }
  });
  std::vector<std::vector<Piece>> pieces(files.size());
  for (auto& [index, piece] : world.all_gather_items(found))
    pieces[index].push_back(std::move(piece));
  for (std::size_t index = 0; index < files.size(); ++index) {
    if (!complete(pieces[index], files[index], piece_bytes)) pieces[index].clear();
  }
  return pieces;
}

}  // namespace mrmpi
