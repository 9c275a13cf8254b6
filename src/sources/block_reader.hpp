#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "base/limits.hpp"
#include "mrmpi/detail/byte_set.hpp"
#include "mrmpi/detail/padded.hpp"
#include "mrmpi/detail/units.hpp"
#include "sources/text_cursor.hpp"

namespace mrmpi {

/// An offset past the end of any file.
inline constexpr std::uint64_t kEndOfFile = UINT64_MAX;

/// Whole records of one file, as UTF-8 or unchanged bytes, with their separators and without a BOM.
struct Block {
  PaddedView text;
  /// Where `text` starts in the file's text. A BOM counts as three bytes.
  std::uint64_t offset = 0;
};

struct RecordRules {
  /// The bytes that end a record. Without them records are lines, which end in LF, CRLF or CR.
  std::optional<ByteSet> separators;
  /// A longer record is refused. The reader holds no more than this and one block.
  std::uint64_t limit_bytes = 0;
  /// The usual size of a block. Only a record that is longer makes a longer block.
  std::size_t block_bytes = 64 * kKiB;
};

/// Reads the records that start in a range of a file, so that ranges which tile the file see each
/// record once.
class BlockReader {
 public:
  /// `poll` is called often during long reads and skips, and may throw.
  BlockReader(const FileTable& files, RecordRules rules, std::function<void()> poll);

  /// Starts on the records that begin from `begin` up to `end`. See TextCursor::seek for the cost.
  /// Blocks of FileForm::tab_lines end only at an LF.
  void open(std::uint32_t file, std::uint64_t begin, std::uint64_t end);
  /// The next block, never empty and valid until the next call. Opening the file again at a block's
  /// end gives the blocks' remaining records.
  std::optional<Block> next();

  /// Whether the file has no records after the range. Call it once next() has given nothing.
  bool at_end_of_file();

  /// The cursor under this reader, which the readers of other forms of file share.
  TextCursor& text() { return text_; }

 private:
  // Places are indexes of the buffer. A boundary is a place known to follow a record's whole end.
  [[nodiscard]] bool is_boundary(std::size_t place) const;
  /// The first boundary at or after `from`, or 0.
  [[nodiscard]] std::size_t first_boundary(std::size_t from) const;
  /// Where the next block ends, or 0 if that takes more bytes.
  std::size_t find_cut();
  std::nullopt_t end_range();
  void skip_foreign_record();
  void fill();
  void drop(std::size_t count);
  void check_first_record() const;

  RecordRules rules_;
  ByteSet separators_;
  TextCursor text_;

  std::uint64_t end_ = 0;
  bool has_read_range_ = false;
  /// The buffer starts inside a record that belongs to an earlier range.
  bool in_foreign_record_ = false;
  /// The size of the block last returned.
  std::size_t lent_ = 0;
  /// No place before this one is a boundary, apart from those in the lent block.
  std::size_t searched_ = 0;
};

}  // namespace mrmpi
