#pragma once

// Documents that are the rows of a Parquet file.
//
// As a record, a row is its number in 8 bytes, and then a cell for each value that isn't null. A
// cell is a column's number and a size, in 4 bytes each, and then the value as text. An empty list
// has one empty cell. Split::header has a cell for each column, with its name.

#include <functional>
#include <span>

#include "documents/parser.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

/// Set aside from --memory for the code of Arrow and its libraries.
inline constexpr std::uint64_t kParquetBytes = 26 * kMiB;
/// A file's footer, pages and dictionaries may take --memory divided by this.
inline constexpr std::uint64_t kParquetPageShare = 4;

struct ParquetBytes {
  std::string path;
  std::uint64_t size = 0;
  /// Fills `into` from `offset` of the file. It is called only for bytes below `size`.
  std::function<void(std::uint64_t offset, std::span<char> into)> read;
  /// --memory, or 0 for no bound.
  std::uint64_t memory_limit_bytes = 0;
};

/// An open Parquet file. Its functions throw an Error that names the file if it is damaged, or
/// needs more than its share of memory.
class ParquetFile {
 public:
  virtual ~ParquetFile() = default;

  /// Dotted paths, without the levels that a list adds.
  [[nodiscard]] virtual const std::vector<std::string>& columns() const = 0;
  /// The number of rows.
  [[nodiscard]] virtual std::uint64_t size() const = 0;
  /// Chooses the columns that read() gives, by their indexes in columns(). Call it before read().
  virtual void select(std::span<const std::uint32_t> columns) = 0;
  /// Appends a row's record. It is quick for the row after the last. For another, the pages before
  /// it in its row group are read. Once `record` is over `most_bytes`, the row's other values are
  /// left out, so the caller must check its size.
  virtual void read(std::uint64_t row, PaddedString& record, std::uint64_t most_bytes) = 0;
};

using OpenParquet = std::unique_ptr<ParquetFile>(ParquetBytes bytes);

/// Loads the module that calls Arrow, on first use. Throws UsageError in a build without Arrow.
OpenParquet& load_parquet();

/// Selects the columns that have one of the headings, and sets `header` as Split::header is.
void select_columns(ParquetFile& file, std::span<const std::string> headings, PaddedString& header);

void append_parquet_cell(PaddedString& record, std::uint32_t column, std::string_view value);
/// Appends a cell that marks `column` as holding neither strings nor numbers. The parser throws if
/// it needs that column.
void append_unreadable_cell(PaddedString& record, std::uint32_t column);

std::unique_ptr<DocumentParser> parquet_parser(PaddedView header, const DocumentRules& rules);

}  // namespace mrmpi
