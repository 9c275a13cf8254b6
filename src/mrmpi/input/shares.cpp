#include "mrmpi/input/shares.hpp"

#include <algorithm>

#include "mrmpi/base/divide.hpp"

namespace mrmpi {

namespace {

/// Opening a file takes about as long as mapping this many bytes.
constexpr std::uint64_t kFileWeight = 1024;
/// Mapping text takes about this many times as long as loading its saved runs.
constexpr std::uint64_t kDoneDiscount = 8;

/// A stretch that is done, or one of a single file that isn't.
struct Piece {
  Position begin;
  std::uint64_t bytes;
  Load load;
  /// No share may start with it.
  bool tied_to_previous;
};

template <class Visit>
void for_each_piece(const FileTable& files, std::span<const Stretch> done, Visit visit) {
  for (Position at; at.file < files.size();) {
    const Workload workload = files.workload(at.file);
    const bool is_done = !done.empty() && done.front().begin == at;
    Position end = {at.file + 1, 0};
    if (!done.empty()) end = is_done ? done.front().end : std::min(end, done.front().begin);
    if (is_done) done = done.subspan(1);

    const std::uint64_t bytes = bytes_in(files, {at, end});
    const bool cuttable = workload.cuttable && !workload.keep_whole;
    visit(Piece{
        .begin = at,
        .bytes = bytes,
        .load = {is_done ? 1 + bytes / kDoneDiscount : kFileWeight + bytes, cuttable && !is_done},
        .tied_to_previous = at.offset == 0 ? workload.follows_previous : !cuttable});
    at = end;
  }
}

}  // namespace

std::uint64_t bytes_in(const FileTable& files, Stretch stretch) {
  const auto within = [&](Position at) {
    return at.offset == 0 ? 0 : std::min(at.offset, files.workload(at.file).bytes);
  };
  std::uint64_t bytes = within(stretch.end);
  for (std::uint32_t file = stretch.begin.file; file < stretch.end.file; ++file) {
    bytes += files.workload(file).bytes;
  }
  return bytes - within(stretch.begin);
}

std::vector<Position> share_input(const FileTable& files, std::span<const Stretch> done,
                                  std::size_t ranks) {
  std::vector<Load> loads;
  std::uint64_t last_weight = 0;
  for_each_piece(files, done, [&](const Piece& piece) {
    if (piece.tied_to_previous) {
      if (loads.back().cuttable) {
        loads.back().weight -= last_weight;
        loads.push_back({last_weight, false});
      }
      loads.back().weight += piece.load.weight;
    } else if (piece.load.cuttable && !loads.empty() && loads.back().cuttable) {
      loads.back().weight += piece.load.weight;
    } else {
      loads.push_back(piece.load);
    }
    last_weight = piece.load.weight;
  });
  const std::vector<std::uint64_t> cuts = divide(loads, ranks);

  std::vector<Position> boundaries;
  std::uint64_t before = 0;
  for_each_piece(files, done, [&](const Piece& piece) {
    while (cuts[boundaries.size()] < before + piece.load.weight) {
      const __uint128_t into = cuts[boundaries.size()] - before;
      const auto bytes = static_cast<std::uint64_t>(into * piece.bytes / piece.load.weight);
      boundaries.push_back({piece.begin.file, piece.begin.offset + bytes});
    }
    before += piece.load.weight;
  });
  boundaries.resize(ranks + 1, {files.size(), 0});
  return boundaries;
}

}  // namespace mrmpi
