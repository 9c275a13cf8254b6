#pragma once

#include <parquet/file_reader.h>

#include <memory>
#include <string>

#include "mrmpi/detail/padded.hpp"

namespace mrmpi {

/// A dotted path, without the levels that a list adds.
std::string name_of(const parquet::ColumnDescriptor& column);

/// Goes through one column of one row group, a page at a time.
class ColumnCursor {
 public:
  /// Starts at `row` of the group.
  static std::unique_ptr<ColumnCursor> open(parquet::RowGroupReader& group, std::uint32_t column,
                                            std::uint64_t row, arrow::MemoryPool& pool);
  virtual ~ColumnCursor() = default;

  /// Passes a row, and appends its cells to `record` unless that is null or over `most_bytes`.
  virtual void take_row(PaddedString* record, std::uint64_t most_bytes) = 0;
};

}  // namespace mrmpi
