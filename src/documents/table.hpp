#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "documents/framer.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

/// A table's header ends within this much of its start.
inline constexpr std::size_t kHeaderReach = 256 * kKiB;

/// The rows of a CSV or TSV file.
///
/// Quoting is RFC 4180's, so a row may take several lines. But a quote that starts a cell is only
/// text unless the quote that would close it ends a cell too, as in a table written without
/// quoting. A table whose first rows break those rules with \", and are sound if a backslash
/// escapes quotes and itself, is read in that way instead. Spark writes such tables.
class Table {
 public:
  enum class Row : std::uint8_t { cells, blank, too_wide, unclosed };

  /// Finds the header in `head`, the file's first text: the first row, or one after a few rows of
  /// titles, that has one of `headings`. Failing that, the first row that isn't blank.
  /// `is_whole` says that no text follows `head`.
  Table(PaddedView head, std::span<const std::string> headings, bool is_whole = false);

  /// Whether the header has one of the headings.
  [[nodiscard]] bool is_recognised() const { return is_recognised_; }
  /// The header's stretch of `head`, with its line end.
  [[nodiscard]] PaddedView header() const { return header_; }
  /// The shortest `head` from which the constructor makes an equal Table: the header, and if
  /// backslashes escape quotes, a made-up row that shows it.
  [[nodiscard]] std::string short_head() const;
  /// A comma, a semicolon or a tab. With only one column, an LF.
  [[nodiscard]] char separator() const { return separator_; }
  /// Trimmed, and without quotes.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  /// The column of the first of `headings` that the header has, in any letter case.
  [[nodiscard]] std::optional<std::size_t> find_column(std::span<const std::string> headings) const;
  [[nodiscard]] std::unique_ptr<Framer> framer() const;

  /// Splits a record of framer() into cells(), and says what kind of row it is. A row that repeats
  /// the header, as where files were joined, is blank. Throws if the row has the header's cells in
  /// another order, if it escapes quotes otherwise than the first rows, or if a quote seems to have
  /// swallowed many rows.
  Row read(PaddedView row);
  /// The cells of the row last read, without their quotes. There may be fewer than columns.
  [[nodiscard]] std::span<const PaddedView> cells() const { return cells_; }
  /// What is wrong with the last row, if it isn't Row::cells or lacks a cell.
  [[nodiscard]] std::string fault() const;

  /// Detects a stray quote that has joined rows of a TSV file. Returns the number of lines in `row`
  /// if it has several and each has the header's number of cells, and otherwise 0.
  [[nodiscard]] std::size_t count_unquoted_rows(PaddedView row) const;

 private:
  void split(PaddedView row);
  [[nodiscard]] bool is_unclosed() const;
  /// Whether the last row seems not to escape quotes with `escape_`.
  [[nodiscard]] bool has_other_escapes() const;
  void take_as_header(PaddedView text);
  void choose_escape(PaddedView body, bool is_whole);

  char separator_ = ',';
  /// What stands before a quote in a quoted cell: a quote, or a backslash.
  char escape_ = '"';
  /// Whether a lone CR ends a row, as it does if one ends the header. Otherwise it is text.
  bool cr_ends_rows_ = true;
  bool is_recognised_ = false;
  PaddedView header_;
  std::vector<std::string> columns_;

  std::vector<PaddedView> cells_;
  /// The rest of the last row, from the last quote that starts a cell without properly closing it.
  /// Empty if there is none.
  PaddedView misquoted_;
  PaddedString unescaped_;
};

}  // namespace mrmpi
