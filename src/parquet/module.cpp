// The code that calls Apache Arrow. It is a module of its own, as Arrow is optional and slow to
// load.

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <fmt/format.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include <algorithm>

#include "documents/parquet.hpp"
#include "files/stream.hpp"
#include "mrmpi/detail/error.hpp"
#include "parquet/bounded_pool.hpp"
#include "parquet/column_cursor.hpp"

namespace mrmpi {

namespace {

constexpr std::int64_t kReadBytes = 256 * kKiB;
/// What the parsed footer takes for each column of each row group, beside its strings.
constexpr std::int64_t kChunkBytes = kKiB;

class ArrowBytes final : public arrow::io::RandomAccessFile {
 public:
  explicit ArrowBytes(const ParquetBytes& bytes)
      : bytes_(bytes), size_(static_cast<std::int64_t>(bytes.size)) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }
  arrow::Result<std::int64_t> GetSize() override { return size_; }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return at_; }
  arrow::Status Seek(std::int64_t offset) override {
    at_ = std::clamp<std::int64_t>(offset, 0, size_);
    return arrow::Status::OK();
  }
  arrow::Result<std::int64_t> Read(std::int64_t count, void* into) override {
    count = within_size(count);
    bytes_.read(static_cast<std::uint64_t>(at_),
                {static_cast<char*>(into), static_cast<std::size_t>(count)});
    at_ += count;
    return count;
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t count) override {
    std::string bytes(static_cast<std::size_t>(within_size(count)), '\0');
    ARROW_RETURN_NOT_OK(Read(count, bytes.data()));
    return arrow::Buffer::FromString(std::move(bytes));
  }

 private:
  [[nodiscard]] std::int64_t within_size(std::int64_t count) const {
    return std::clamp<std::int64_t>(count, 0, size_ - at_);
  }

  const ParquetBytes& bytes_;
  std::int64_t size_;
  std::int64_t at_ = 0;
};

class ArrowFile final : public ParquetFile {
 public:
  explicit ArrowFile(ParquetBytes bytes)
      : bytes_(std::move(bytes)),
        pool_(bytes_.memory_limit_bytes > 0
                  ? static_cast<std::int64_t>(bytes_.memory_limit_bytes / kParquetPageShare)
                  : INT64_MAX) {
    guarded([&] {
      parquet::ReaderProperties properties(&pool_);
      properties.enable_buffered_stream();
      properties.set_buffer_size(kReadBytes);
      properties.set_page_checksum_verification(true);
      file_ = parquet::ParquetFileReader::Open(std::make_shared<ArrowBytes>(bytes_), properties);
      const parquet::FileMetaData& facts = *file_->metadata();
      const std::int64_t chunks = std::int64_t{facts.num_row_groups()} * facts.num_columns();
      PARQUET_THROW_NOT_OK(
          pool_.reserve(2 * std::int64_t{facts.size()} + chunks * kChunkBytes, /*copies=*/2));
      for (int i = 0; i < facts.num_columns(); ++i)
        columns_.push_back(name_of(*facts.schema()->Column(i)));
      for (int i = 0; i < facts.num_row_groups(); ++i) {
        const std::int64_t rows = facts.RowGroup(i)->num_rows();
        if (rows < 0 || rows > facts.num_rows())
          throw parquet::ParquetException("its counts of rows disagree");
        first_rows_.push_back(first_rows_.back() + static_cast<std::uint64_t>(rows));
      }
    });
  }

  [[nodiscard]] const std::vector<std::string>& columns() const override { return columns_; }
  [[nodiscard]] std::uint64_t size() const override { return first_rows_.back(); }
  void select(std::span<const std::uint32_t> columns) override {
    selected_.assign(columns.begin(), columns.end());
  }

  void read(std::uint64_t row, PaddedString& record, std::uint64_t most_bytes) override {
    guarded([&] {
      if (row != next_row_ || row == group_end_) open_at(row);
      record.append({reinterpret_cast<const char*>(&row), sizeof row});
      for (const auto& cursor : cursors_) cursor->take_row(&record, most_bytes);
      next_row_ = row + 1;
    });
  }

 private:
  void open_at(std::uint64_t row) {
    const auto next = std::ranges::upper_bound(first_rows_, row);
    group_end_ = *next;
    cursors_.clear();
    const auto group = file_->RowGroup(static_cast<int>(next - 1 - first_rows_.begin()));
    for (const std::uint32_t column : selected_)
      cursors_.push_back(ColumnCursor::open(*group, column, row - next[-1], pool_));
  }

  template <class Work>
  void guarded(const Work& work) const {
    try {
      work();
    } catch (const parquet::ParquetException& error) {
      if (pool_.wanted_bytes() > 0) {
        throw Error(
            fmt::format("the pages and the footer of {} take over a quarter of --memory; give "
                        "--memory {}, or write the file with smaller pages or fewer row groups",
                        printable(bytes_.path),
                        format_memory_option(kParquetPageShare * pool_.wanted_bytes())));
      }
      fail_damaged(bytes_.path, printable(error.what(), 200));
    }
  }

  ParquetBytes bytes_;
  BoundedPool pool_;
  std::unique_ptr<parquet::ParquetFileReader> file_;
  std::vector<std::string> columns_;
  /// Of each row group, and one more for the end.
  std::vector<std::uint64_t> first_rows_ = {0};
  std::vector<std::uint32_t> selected_;

  std::vector<std::unique_ptr<ColumnCursor>> cursors_;
  std::uint64_t next_row_ = 0;
  std::uint64_t group_end_ = 0;
};

std::unique_ptr<ParquetFile> open_with_arrow(ParquetBytes bytes) {
  return std::make_unique<ArrowFile>(std::move(bytes));
}

}  // namespace

extern "C" OpenParquet* const mrmpi_parquet = open_with_arrow;

}  // namespace mrmpi
