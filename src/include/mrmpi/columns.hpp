#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "mrmpi/detail/text_buffer.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

/// What an array holds.
enum class Element : std::uint8_t { byte, uint64, int64, float32, float64 };

constexpr std::size_t size_of(Element element) {
  if (element == Element::byte) return 1;
  return element == Element::float32 ? 4 : 8;
}

template <class T>
constexpr Element element_of() {
  if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? Element::float32 : Element::float64;
  } else {
    return std::is_signed_v<T> ? Element::int64 : Element::uint64;
  }
}

/// The elements of one array on their way to a file, a chunk at a time.
class ArrayBuffer : public ByteSink {
 public:
  static constexpr std::size_t kChunkBytes = 256 * kKiB;

  template <class T>
  void add(T number) {
    store(at_, number);
    at_ += sizeof number;
    if (at_ == full_) [[unlikely]] {
      flush();
    }
  }

  void write(std::string_view bytes) final;
  void write_padded(PaddedView bytes) {
    if (bytes.size() >= static_cast<std::size_t>(full_ - at_)) [[unlikely]] {
      return write(bytes);
    }
    at_ = copy_padded(bytes, at_);
  }

  [[nodiscard]] std::uint64_t size_bytes() const {
    return flushed_bytes_ + static_cast<std::uint64_t>(at_ - chunk_.data());
  }

 protected:
  /// Only the last call of store_chunk() is given less than kChunkBytes.
  void flush();

 private:
  /// Writes a chunk to the file. It may overwrite kChunkBytes + kPadding bytes from `chunk` on.
  virtual void store_chunk(char* chunk, std::size_t size_bytes) = 0;

  std::vector<char> chunk_ = std::vector<char>(kChunkBytes + kPadding);
  char* at_ = chunk_.data();
  char* full_ = at_ + kChunkBytes;
  std::uint64_t flushed_bytes_ = 0;
};

/// The type that a column stores a T as. Both print as the same text.
template <class T>
using Stored = std::conditional_t<
    std::is_same_v<T, float> || std::is_same_v<T, double>, T,
    std::conditional_t<std::is_integral_v<T> && !std::is_same_v<T, char>,
                       std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>,
                       std::string>>;

/// A handle to a column of std::uint64_t, std::int64_t, float or double. It lasts to the end of
/// the part.
template <class T>
class Column {
 public:
  explicit Column(ArrayBuffer& numbers) : numbers_(&numbers) {}

  void add(T number) const { numbers_->add(number); }
  [[nodiscard]] std::uint64_t size() const { return numbers_->size_bytes() / sizeof(T); }

 private:
  ArrayBuffer* numbers_;
};

/// Strings of any bytes: all of them end to end, and where each starts and the last ends.
template <>
class Column<std::string> {
 public:
  static constexpr const char* kBytes = "/bytes";
  static constexpr const char* kStarts = "/starts";

  Column(ArrayBuffer& bytes, ArrayBuffer& starts) : bytes_(&bytes), starts_(starts) {
    starts_.add(0);
  }

  /// Adds a string, or the text of anything else.
  template <class T>
  void add(const T& value) const {
    if constexpr (std::is_same_v<T, PaddedView>) {
      bytes_->write_padded(value);
    } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      bytes_->write(value);
    } else {
      TextBuffer text(*bytes_, kPadding);
      (text << value).flush();
    }
    starts_.add(bytes_->size_bytes());
  }
  [[nodiscard]] std::uint64_t size() const { return starts_.size() - 1; }

 private:
  ArrayBuffer* bytes_;
  Column<std::uint64_t> starts_;
};

/// A part that consists of named, typed columns, which need not be of one length.
class Columns : public ByteSink {
 public:
  /// Adds an empty column. It takes 256 KiB of the job's memory, or twice that for strings.
  template <class T>
  Column<T> add(const std::string& name) {
    static_assert(std::is_same_v<T, Stored<T>>,
                  "a column holds std::string, std::uint64_t, std::int64_t, float or double");
    claim(name);
    if constexpr (std::is_same_v<T, std::string>) {
      ArrayBuffer& bytes = add_array(name + Column<T>::kBytes, Element::byte);
      return {bytes, add_array(name + Column<T>::kStarts, Element::uint64)};
    } else {
      return Column<T>(add_array(name, element_of<T>()));
    }
  }
  [[nodiscard]] bool empty() const { return names_.empty(); }

  /// Adds a column for each field of a row, unless it has done so before. Without `names`, they are
  /// "keys", "values", "values2" and so on.
  template <class... Fields>
  void declare_row(std::span<const std::string> names = {}) {
    if (row_.empty()) (row_.emplace_back(add<Stored<Fields>>(field_name(names))), ...);
  }

  /// Adds a row to the columns of declare_row(). Throws if they were declared with other types.
  template <class... Fields>
  void add_row(const Fields&... fields) {
    declare_row<Fields...>();
    if (row_.size() != sizeof...(Fields)) refuse_mixed_types();
    const AnyColumn* column = row_.data();
    (as_column_of<Fields>(*column++).add(fields), ...);
  }

  /// Throws if given any text, since a typed part has only columns.
  void write(std::string_view text) final;

 private:
  using AnyColumn = std::variant<Column<std::string>, Column<std::uint64_t>, Column<std::int64_t>,
                                 Column<float>, Column<double>>;

  template <class T>
  static const Column<Stored<T>>& as_column_of(const AnyColumn& column) {
    const auto* typed = std::get_if<Column<Stored<T>>>(&column);
    if (typed == nullptr) refuse_mixed_types();
    return *typed;
  }
  [[noreturn]] static void refuse_mixed_types();
  /// The name of the row's next field.
  [[nodiscard]] std::string field_name(std::span<const std::string> names) const;
  void claim(const std::string& name);
  /// The array lasts as long as this object, and finish() finishes it.
  virtual ArrayBuffer& add_array(const std::string& path, Element element) = 0;

  std::set<std::string> names_;
  std::vector<AnyColumn> row_;
};

}  // namespace mrmpi
