#include "parquet/column_cursor.hpp"

#include <arrow/memory_pool.h>
#include <fmt/format.h>
#include <parquet/column_scanner.h>

#include <cmath>
#include <utility>

#include "documents/parquet.hpp"

namespace mrmpi {

namespace {

template <class Type>
class TypedCursor final : public ColumnCursor {
 public:
  TypedCursor(std::shared_ptr<parquet::ColumnReader> pages, std::uint32_t column)
      : is_signed_(pages->descr()->sort_order() != parquet::SortOrder::UNSIGNED),
        values_(std::move(pages)),
        column_(column) {
    advance();
  }

  void take_row(PaddedString* record) override {
    if (!has_value_) throw parquet::ParquetException("a column has too few rows");
    // A value that repeats at some level belongs to the same row as the one before.
    for (bool goes_on = true; goes_on; goes_on = advance() && repetition_ > 0) {
      if (record != nullptr && !is_null_) append(*record);
    }
  }

 private:
  using Value = typename Type::c_type;

  bool advance() {
    std::int16_t definition = 0;
    return has_value_ = values_.Next(&value_, &definition, &repetition_, &is_null_);
  }

  void append(PaddedString& record) const {
    if constexpr (std::is_same_v<Value, parquet::ByteArray>) {
      append_parquet_cell(record, column_, {reinterpret_cast<const char*>(value_.ptr), value_.len});
    } else if constexpr (std::is_floating_point_v<Value>) {
      if (std::isfinite(value_)) append_parquet_cell(record, column_, fmt::to_string(value_));
    } else {
      append_parquet_cell(record, column_,
                          is_signed_
                              ? fmt::to_string(value_)
                              : fmt::to_string(static_cast<std::make_unsigned_t<Value>>(value_)));
    }
  }

  bool is_signed_;
  parquet::TypedScanner<Type> values_;
  std::uint32_t column_;
  // The next value, which lasts until advance().
  bool has_value_ = false;
  Value value_{};
  std::int16_t repetition_ = 0;
  bool is_null_ = false;
};

std::unique_ptr<ColumnCursor> typed_cursor(std::shared_ptr<parquet::ColumnReader> pages,
                                           std::uint32_t column) {
  switch (pages->type()) {
    case parquet::Type::BYTE_ARRAY:
      return std::make_unique<TypedCursor<parquet::ByteArrayType>>(std::move(pages), column);
    case parquet::Type::INT32:
      return std::make_unique<TypedCursor<parquet::Int32Type>>(std::move(pages), column);
    case parquet::Type::INT64:
      return std::make_unique<TypedCursor<parquet::Int64Type>>(std::move(pages), column);
    case parquet::Type::FLOAT:
      return std::make_unique<TypedCursor<parquet::FloatType>>(std::move(pages), column);
    case parquet::Type::DOUBLE:
      return std::make_unique<TypedCursor<parquet::DoubleType>>(std::move(pages), column);
    default:
      return nullptr;
  }
}

}  // namespace

std::unique_ptr<ColumnCursor> ColumnCursor::open(parquet::RowGroupReader& group,
                                                 std::uint32_t column, std::uint64_t row) {
  const parquet::ColumnDescriptor* facts =
      group.metadata()->schema()->Column(static_cast<int>(column));
  std::unique_ptr<parquet::PageReader> pages = group.GetColumnPageReader(static_cast<int>(column));
  // Pages before the row aren't decompressed, unless lists hide how many rows they hold.
  const auto rows_left = std::make_shared<std::uint64_t>(row);
  pages->set_data_page_filter([rows_left, skips = facts->max_repetition_level() ==
                                                  0](const parquet::DataPageStats& page) mutable {
    skips = skips && std::cmp_less_equal(page.num_values, *rows_left);
    if (skips) *rows_left -= static_cast<std::uint64_t>(page.num_values);
    return skips;
  });
  std::unique_ptr<ColumnCursor> cursor = typed_cursor(
      parquet::ColumnReader::Make(facts, std::move(pages), arrow::system_memory_pool()), column);
  for (std::uint64_t left = *rows_left; cursor && left > 0; --left) cursor->take_row(nullptr);
  return cursor;
}

}  // namespace mrmpi
