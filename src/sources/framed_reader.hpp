#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/source.hpp"
#include "documents/framer.hpp"
#include "sources/text_cursor.hpp"

namespace mrmpi {

/// Reads the records that start in a range of a file that needs a Framer, so that ranges which tile
/// the file see each record once.
class FramedReader {
 public:
  /// `headings` are Settings::headings.
  FramedReader(TextCursor& text, ReadLimits limits, std::span<const std::string> headings)
      : text_(text), limits_(limits), headings_(headings) {}

  /// Starts on the records that begin from `begin` up to `end`, and returns Split::header. Framing
  /// starts at `frame`, or where the last range ended if that is nearer. `frame` must be 0 or the
  /// start of a frame, and no record may start from `begin` up to it.
  PaddedView open(std::uint32_t file, std::uint64_t begin, std::uint64_t end, std::uint64_t frame);
  /// The next block, or nothing at the end of the range. The caller must set its `progress`.
  std::optional<RecordBlock> next();

  /// Where the first frame at or after `offset` starts, or the text ends. `frame` is as for open().
  std::uint64_t find_frame(std::uint32_t file, std::uint64_t offset, std::uint64_t frame);
  /// Makes the next open() start at its `frame`, and not where the last range ended.
  void forget() { has_read_range_ = false; }

 private:
  void start_file(std::uint32_t file);

  TextCursor& text_;
  ReadLimits limits_;
  std::span<const std::string> headings_;

  std::optional<std::uint32_t> file_;
  std::unique_ptr<Framer> framer_;
  PaddedString header_;
  /// Where the file's first frame starts.
  std::uint64_t first_ = 0;

  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
  bool has_read_range_ = false;
  /// How much of the cursor's text has been framed.
  std::size_t framed_ = 0;
  std::vector<PaddedView> records_;
};

}  // namespace mrmpi
