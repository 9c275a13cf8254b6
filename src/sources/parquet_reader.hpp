#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/source.hpp"
#include "documents/parquet.hpp"
#include "sources/text_cursor.hpp"

namespace mrmpi {

/// Reads a Parquet file's rows as records. A range of its bytes stands for the same share of its
/// rows, so ranks can share even one row group.
class ParquetReader {
 public:
  /// `headings` are Settings::headings.
  ParquetReader(TextCursor& bytes, ReadLimits limits, std::span<const std::string> headings)
      : bytes_(bytes), limits_(limits), headings_(headings) {}

  /// A file that isn't cuttable must be read whole, and is held in memory. Returns Split::header.
  PaddedView open(std::uint32_t file, std::uint64_t begin, std::uint64_t end);
  /// Nothing at the end of the range.
  std::optional<RecordBlock> next();

 private:
  void start_file(std::uint32_t file);
  void read_bytes(std::uint64_t offset, std::span<char> into);
  [[nodiscard]] std::uint64_t offset_of(std::uint64_t row) const;

  TextCursor& bytes_;
  ReadLimits limits_;
  std::span<const std::string> headings_;

  std::uint32_t file_ = 0;
  std::uint64_t size_ = 0;
  bool is_held_ = false;
  std::unique_ptr<ParquetFile> rows_;
  PaddedString header_;

  std::uint64_t row_ = 0;
  std::uint64_t end_row_ = 0;
  PaddedString text_;
  std::vector<std::size_t> record_ends_;
  std::vector<PaddedView> records_;
};

}  // namespace mrmpi
