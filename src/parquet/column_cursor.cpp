#include "parquet/column_cursor.hpp"

#include <arrow/memory_pool.h>
#include <arrow/util/decimal.h>
#include <fmt/format.h>
#include <parquet/column_scanner.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "documents/parquet.hpp"

namespace mrmpi {

namespace {

/// A list is a group that holds a repeated node, which mostly holds one more for the item.
bool is_inside_list(const parquet::schema::Node& node) {
  const auto is_list = [](const parquet::schema::Node* group) {
    return group != nullptr && group->logical_type()->is_list();
  };
  const auto& parent = dynamic_cast<const parquet::schema::GroupNode&>(*node.parent());
  return is_list(&parent) || (is_list(parent.parent()) && parent.field_count() == 1);
}

/// The definition levels that mean an empty list, where the list has the column's whole name.
std::vector<int> levels_of_empty_lists(const parquet::ColumnDescriptor& column) {
  std::vector<int> levels;
  int level = column.max_definition_level();
  for (const auto* node = column.schema_node().get(); node->parent() != nullptr;
       node = node->parent()) {
    if (!node->is_required()) --level;
    if (node->is_repeated()) levels.push_back(level);
    if (!is_inside_list(*node)) break;
  }
  return levels;
}

std::optional<int> decimal_scale(const parquet::ColumnDescriptor& column) {
  const auto* type = dynamic_cast<const parquet::DecimalLogicalType*>(column.logical_type().get());
  return type != nullptr ? std::optional(type->scale()) : std::nullopt;
}

std::string decimal_text(std::span<const std::uint8_t> big_endian, int scale) {
  PARQUET_ASSIGN_OR_THROW(const arrow::Decimal256 number,
                          arrow::Decimal256::FromBigEndian(
                              big_endian.data(), static_cast<std::int32_t>(big_endian.size())));
  return number.ToString(scale);
}

std::string uuid_text(std::span<const std::uint8_t> bytes) {
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    fmt::format_to(std::back_inserter(text), "{:02x}", bytes[i]);
  }
  return text;
}

template <class Type>
class TypedCursor final : public ColumnCursor {
 public:
  TypedCursor(std::shared_ptr<parquet::ColumnReader> pages, std::uint32_t column)
      : is_signed_(pages->descr()->sort_order() != parquet::SortOrder::UNSIGNED),
        scale_(decimal_scale(*pages->descr())),
        empty_levels_(levels_of_empty_lists(*pages->descr())),
        values_(std::move(pages), parquet::DEFAULT_SCANNER_BATCH_SIZE, arrow::system_memory_pool()),
        column_(column) {
    advance();
  }

  void take_row(PaddedString* record, std::uint64_t most_bytes) override {
    if (!has_value_) throw parquet::ParquetException("a column has too few rows");
    // A value that repeats at some level belongs to the same row as the one before.
    for (bool goes_on = true; goes_on; goes_on = advance() && repetition_ > 0) {
      if (record == nullptr || record->size() > most_bytes) continue;
      if (!is_null_) {
        append(*record);
      } else if (std::ranges::count(empty_levels_, definition_) > 0) {
        append_parquet_cell(*record, column_, "");
      }
    }
  }

 private:
  using Value = typename Type::c_type;

  bool advance() {
    return has_value_ = values_.Next(&value_, &definition_, &repetition_, &is_null_);
  }

  void append(PaddedString& record) const {
    const auto put = [&](std::string_view text) { append_parquet_cell(record, column_, text); };
    if constexpr (std::is_same_v<Value, parquet::ByteArray>) {
      scale_ ? put(decimal_text({value_.ptr, value_.len}, *scale_))
             : put({reinterpret_cast<const char*>(value_.ptr), value_.len});
    } else if constexpr (std::is_same_v<Value, parquet::FixedLenByteArray>) {
      const std::span bytes(value_.ptr, static_cast<std::size_t>(values_.descr()->type_length()));
      put(scale_ ? decimal_text(bytes, *scale_) : uuid_text(bytes));
    } else if constexpr (std::is_floating_point_v<Value>) {
      if (std::isfinite(value_)) put(fmt::to_string(value_));
    } else if (scale_) {
      put(arrow::Decimal256(value_).ToString(*scale_));
    } else {
      put(is_signed_ ? fmt::to_string(value_)
                     : fmt::to_string(static_cast<std::make_unsigned_t<Value>>(value_)));
    }
  }

  bool is_signed_;
  /// Set for decimals.
  std::optional<int> scale_;
  std::vector<int> empty_levels_;
  parquet::TypedScanner<Type> values_;
  std::uint32_t column_;
  // The next value, which lasts until advance().
  bool has_value_ = false;
  Value value_{};
  std::int16_t definition_ = 0;
  std::int16_t repetition_ = 0;
  bool is_null_ = false;
};

class UnreadableCursor final : public ColumnCursor {
 public:
  explicit UnreadableCursor(std::uint32_t column) : column_(column) {}

  void take_row(PaddedString* record, std::uint64_t /*most_bytes*/) override {
    if (record != nullptr) append_unreadable_cell(*record, column_);
  }

 private:
  std::uint32_t column_;
};

/// Null if the column holds neither strings nor numbers.
std::unique_ptr<ColumnCursor> typed_cursor(std::shared_ptr<parquet::ColumnReader> pages,
                                           std::uint32_t column) {
  switch (pages->type()) {
    case parquet::Type::BYTE_ARRAY:
      return std::make_unique<TypedCursor<parquet::ByteArrayType>>(std::move(pages), column);
    case parquet::Type::FIXED_LEN_BYTE_ARRAY:
      if (!pages->descr()->logical_type()->is_UUID() && !decimal_scale(*pages->descr()))
        return nullptr;
      return std::make_unique<TypedCursor<parquet::FLBAType>>(std::move(pages), column);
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

std::string name_of(const parquet::ColumnDescriptor& column) {
  std::string name;
  for (const auto* node = column.schema_node().get(); node->parent() != nullptr;
       node = node->parent()) {
    if (!is_inside_list(*node)) name.insert(0, node->name() + (name.empty() ? "" : "."));
  }
  return name;
}

std::unique_ptr<ColumnCursor> ColumnCursor::open(parquet::RowGroupReader& group,
                                                 std::uint32_t column, std::uint64_t row,
                                                 arrow::MemoryPool& pool) {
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
  std::unique_ptr<ColumnCursor> cursor =
      typed_cursor(parquet::ColumnReader::Make(facts, std::move(pages), &pool), column);
  if (!cursor) return std::make_unique<UnreadableCursor>(column);
  for (std::uint64_t left = *rows_left; left > 0; --left) cursor->take_row(nullptr, 0);
  return cursor;
}

}  // namespace mrmpi
