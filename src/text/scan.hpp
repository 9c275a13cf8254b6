#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mrmpi/detail/byte_set.hpp"
#include "mrmpi/detail/padded.hpp"

// Vector scans of text, dispatched at run time. None takes a branch for each thing that it finds.

namespace mrmpi {

/// The most text that one scan takes. What it finds in so much stays in the L1 cache.
inline constexpr std::size_t kWindowBytes = 4096;

/// Ascending places in a window. Edges are offsets in pairs: where a word starts, and its end.
using Offsets = std::span<const std::uint32_t>;

/// Room for the offsets of one scan, and for what the scan writes past them.
class OffsetBuffer {
 public:
  std::uint32_t* data() { return offsets_.data(); }

 private:
  std::vector<std::uint32_t> offsets_ = std::vector<std::uint32_t>(kWindowBytes + kPadding);
};

/// The offsets of the bytes of `window` that are in `set`. It is quickest if they are few, as line
/// ends are.
Offsets find_bytes(PaddedView window, const ByteSet& set, OffsetBuffer& found);

/// Scans up to kWindowBytes of `text` from `start`. Returns the offsets, counted from `start`, of
/// each CR and LF, and of each byte `twice` that directly follows another.
Offsets find_line_ends_and_pairs(PaddedView text, std::size_t start, char twice,
                                 OffsetBuffer& found);

/// Counts the LFs in `text`, which may be longer than a window.
std::size_t count_line_feeds(PaddedView text);

struct LineCounts {
  std::size_t line_feeds = 0;
  /// Lines that aren't empty, whatever ends them.
  std::size_t filled = 0;
};

/// Counts the lines of `text`, which must start at a line's start and may be longer than a window.
LineCounts count_lines(PaddedView text);

/// Where the bytes that can start a UTF-8 sequence of two or more are.
Offsets find_lead_bytes(PaddedView window, OffsetBuffer& found);

/// The edges of the runs between `separators`.
Offsets find_edges(PaddedView window, const ByteSet& separators, OffsetBuffer& found);

struct ChunkClasses {
  ByteSet separators;
  /// Bytes that separate, unless both neighbours are neither separators nor joiners.
  ByteSet joiners;
  /// A chunk is plain if it holds only these...
  ByteSet plain;
  /// ...or one of these between two of them.
  ByteSet plain_inside;
};

struct Chunks {
  Offsets edges;
  /// The ends of the chunks that aren't plain.
  Offsets mixed_ends;
};

Chunks find_chunks(PaddedView window, const ChunkClasses& classes, OffsetBuffer& edges,
                   OffsetBuffer& mixed_ends);

/// Copies text of any size with A to Z lowered, and may write kPadding bytes more. Returns whether
/// it is all ASCII.
bool lower_ascii(PaddedView text, char* to);

}  // namespace mrmpi
