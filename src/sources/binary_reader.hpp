#pragma once

#include <optional>
#include <vector>

#include "core/source.hpp"
#include "sources/text_cursor.hpp"

namespace mrmpi {

/// Reads the records of one size that start in a range of a file.
class BinaryReader {
 public:
  BinaryReader(TextCursor& bytes, ReadLimits limits, std::uint64_t record_bytes)
      : bytes_(bytes), limits_(limits), record_bytes_(record_bytes) {}

  void open(std::uint32_t file, std::uint64_t begin, std::uint64_t end);
  /// The next block, or nothing at the end of the range. The caller must set its `progress`.
  std::optional<RecordBlock> next();

 private:
  TextCursor& bytes_;
  ReadLimits limits_;
  std::uint64_t record_bytes_;
  std::uint64_t end_ = 0;
  std::vector<PaddedView> records_;
};

/// Throws unless a file of `file_bytes` is whole records.
void check_whole_records(std::string_view path, std::uint64_t file_bytes,
                         std::uint64_t record_bytes);

}  // namespace mrmpi
