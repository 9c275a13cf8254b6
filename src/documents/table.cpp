#include "documents/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "documents/fields.hpp"
#include "mrmpi/detail/error.hpp"
#include "text/lines.hpp"

namespace mrmpi {

namespace {

constexpr std::size_t kMostTitleRows = 8;
/// A faulty row of more lines would lose too much as one skipped record.
constexpr std::size_t kMostFaultyLines = 10;
constexpr std::string_view kEscapedQuote = R"(\")";

struct Quoted {
  enum Kind : std::uint8_t { closed, only_text, unknown } kind;
  /// Where the closing quote is or would be, and a closed cell's end after any spaces.
  std::size_t close = 0;
  std::size_t end = 0;
  bool has_escapes = false;
};

/// The cell that starts with the quote at `open`. If `text` ends before its kind is sure, it is
/// unknown unless `is_last`.
Quoted read_quoted(std::string_view text, std::size_t open, char separator, char escape,
                   bool is_last) {
  Quoted cell = {Quoted::closed, text.find('"', open + 1)};
  if (escape == '"') {
    while (cell.close != text.npos && text.substr(cell.close).starts_with("\"\"")) {
      cell.has_escapes = true;
      cell.close = text.find('"', cell.close + 2);
    }
  } else {
    // Backslashes pair off, so an odd number of them escape a quote.
    while (cell.close != text.npos &&
           (cell.close - text.find_last_not_of(escape, cell.close - 1)) % 2 == 0) {
      cell.close = text.find('"', cell.close + 1);
    }
    cell.has_escapes = text.substr(0, cell.close).find(escape, open) != text.npos;
  }
  if (cell.close == text.npos) return {is_last ? Quoted::only_text : Quoted::unknown, text.size()};
  cell.end = std::min(text.find_first_not_of(' ', cell.close + 1), text.size());
  if (cell.end == text.size()) return is_last ? cell : Quoted{Quoted::unknown};
  const char next = text[cell.end];
  return next == separator || next == '\n' || next == '\r' ? cell
                                                           : Quoted{Quoted::only_text, cell.close};
}

/// Copies what a cell has between its quotes, and returns the copy's end. An escape that precedes
/// neither a quote nor another escape is text.
char* unescape(std::string_view text, char escape, char* into) {
  for (std::size_t at = 0; (at = text.find(escape)) != text.npos && at + 1 < text.size();) {
    const bool escapes = text[at + 1] == '"' || text[at + 1] == escape;
    into = std::copy_n(text.data(), escapes ? at : at + 1, into);
    *into++ = text[at + 1];
    text.remove_prefix(at + 2);
  }
  return std::ranges::copy(text, into).out;
}

class RowFramer final : public Framer {
 public:
  RowFramer(char separator, char escape, bool cr_ends_rows)
      : separator_(separator), escape_(escape), stops_(cr_ends_rows ? "\"\n\r" : "\"\n") {}

  [[nodiscard]] std::string_view noun() const override { return "row, or unclosed quote,"; }

 private:
  Frame frame_at(std::size_t start) override {
    if (text_[start] == '\n' || text_[start] == '\r') return gap(start + 1);
    for (std::size_t at = start;; ++at) {
      at = find(stops_, at);
      if (at == kNone) return record(or_end(at));
      if (text_[at] != '"') return record(text_[at - 1] == '\r' ? at - 1 : at);
      const std::size_t before = text_.substr(start, at - start).find_last_not_of(' ');
      if (before != kNone && text_[start + before] != separator_) continue;
      const Quoted cell = read_quoted(text_, at, separator_, escape_, is_last_);
      if (cell.kind == Quoted::unknown) return {};
      if (cell.kind == Quoted::closed) {
        at = cell.close;
      } else if (separator_ != '\t') {
        // The row takes in a \" on a later line too, since that tells why the quote didn't close.
        const std::size_t escaped = text_.substr(0, cell.close + 1).find(kEscapedQuote, at);
        if (escaped != kNone) at = escaped + 1;
      }
    }
  }

  char separator_;
  char escape_;
  ByteSet stops_;
};

std::size_t count_filled(std::span<const PaddedView> cells) {
  return cells.size() - static_cast<std::size_t>(std::ranges::count_if(cells, is_blank));
}

}  // namespace

Table::Table(PaddedView head, std::span<const std::string> headings, bool is_whole) {
  struct Candidate {
    bool is_recognised = false;
    /// Negative, so that the earliest is the greatest.
    std::ptrdiff_t earliness = 0;
    std::size_t filled = 0;
    auto operator<=>(const Candidate&) const = default;
  };
  const auto is_heading = [&](PaddedView cell) { return names_any(trim(cell), headings); };
  Candidate best = {false, PTRDIFF_MIN};
  std::pair<char, PaddedView> found = {'\n', head.substr(head.size())};
  // Each separator is tried on the first rows. An LF stands for none, since no row has one
  // unquoted.
  for (const char separator : {'\n', ',', ';', '\t'}) {
    separator_ = separator;
    RowFramer framer(separator, escape_, /*cr_ends_rows=*/true);
    std::vector<PaddedView> rows;
    std::size_t most_filled = 0;
    for (std::size_t at = 0; at < head.size() && rows.size() <= kMostTitleRows;) {
      const std::size_t passed = rows.size();
      at += framer.cut(head.substr(at), /*is_last=*/true, /*stop=*/1, rows);
      if (rows.size() == passed) continue;
      split(rows.back());
      const std::size_t filled = count_filled(cells_);
      // A header fills more cells than the titles above it, and not just the first of several.
      const bool may_head = cells_.size() == 1
                                ? most_filled == 0
                                : filled > most_filled && (filled > 1 || is_blank(cells_[0]));
      const Candidate candidate = {may_head && std::ranges::any_of(cells_, is_heading),
                                   head.data() - rows.back().data(), filled};
      if (filled > 0 && candidate > best) {
        best = candidate;
        found = {separator,
                 head.substr(at - rows.back().size(),
                             rows.back().size() + (head.substr(at).starts_with("\r\n") ? 2 : 1))};
      }
      if (!rows.back().starts_with('#')) most_filled = std::max(most_filled, filled);
    }
  }
  is_recognised_ = best.is_recognised;
  separator_ = found.first;
  take_as_header(found.second);
  choose_escape(head.substr(static_cast<std::size_t>(header_.end() - head.begin())), is_whole);
}

/// No table that keeps to RFC 4180 has a misquoted cell, so none is taken for Spark's.
void Table::choose_escape(PaddedView body, bool is_whole) {
  if (body.find(kEscapedQuote) == body.npos) return;
  const auto fits = [&] {
    std::vector<PaddedView> rows;
    framer()->cut(body, is_whole, UINT64_MAX, rows);
    return std::ranges::none_of(rows, [&](PaddedView row) {
      split(row);
      return has_other_escapes();
    });
  };
  if (fits()) return;
  escape_ = '\\';
  if (!fits()) escape_ = '"';
}

std::string Table::short_head() const {
  return std::string(header_) + (escape_ == '"' ? "" : "\"\\\"a\"\n");
}

void Table::take_as_header(PaddedView text) {
  header_ = text;
  cr_ends_rows_ = text.ends_with('\r');
  while (text.ends_with('\n') || text.ends_with('\r')) text.remove_suffix(1);
  split(text);
  for (const PaddedView cell : cells_) columns_.emplace_back(trim(cell));
}

std::optional<std::size_t> Table::find_column(std::span<const std::string> headings) const {
  for (const std::string& heading : headings) {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (same_but_for_case(columns_[column], heading)) return column;
    }
  }
  return std::nullopt;
}

std::unique_ptr<Framer> Table::framer() const {
  return std::make_unique<RowFramer>(separator_, escape_, cr_ends_rows_);
}

void Table::split(PaddedView row) {
  cells_.clear();
  misquoted_ = {};
  char* spare = nullptr;
  for (std::size_t start = 0, end = 0; start <= row.size(); start = end + 1) {
    // No header has this many cells. Listing more would take 16 times the row's size.
    if (cells_.size() > kHeaderReach) {
      cells_.push_back(row.substr(start));
      break;
    }
    std::size_t first = start;
    while (first < row.size() && row[first] == ' ') ++first;
    const bool opens = first < row.size() && row[first] == '"';
    const Quoted quoted = opens ? read_quoted(row, first, separator_, escape_, /*is_last=*/true)
                                : Quoted{Quoted::only_text};
    end = std::min(row.find(separator_, std::max(start, quoted.end)), row.size());
    if (quoted.kind != Quoted::closed) {
      if (opens) misquoted_ = row.substr(first);
      cells_.emplace_back(row.data() + start, end - start);
    } else if (!quoted.has_escapes) {
      cells_.emplace_back(row.data() + first + 1, quoted.close - first - 1);
    } else {
      if (spare == nullptr) spare = unescaped_.resize(row.size());
      const char* const cell = spare;
      spare = unescape(row.substr(first + 1, quoted.close - first - 1), escape_, spare);
      cells_.emplace_back(cell, spare - cell);
    }
  }
}

bool Table::is_unclosed() const {
  return (separator_ == ',' || separator_ == ';') && !misquoted_.empty() &&
         misquoted_.find('"', 1) == PaddedView::npos;
}

bool Table::has_other_escapes() const {
  if (escape_ != '"') return !misquoted_.empty() && !is_unclosed();
  // A TSV file is often written without quoting, and may then hold any text.
  return separator_ != '\t' && misquoted_.find(kEscapedQuote) != PaddedView::npos;
}

Table::Row Table::read(PaddedView row) {
  split(row);
  if (has_other_escapes()) {
    throw Error(
        "the table escapes quotes with a backslash, but not throughout or not in its first rows; "
        "write it with doubled quotes, as Spark does "
        "with escape='\"'");
  }
  if (is_unclosed()) return Row::unclosed;
  if (cells_.size() != columns_.size() && count_line_feeds(row) > kMostFaultyLines &&
      !is_blank(cells_.back())) {
    throw Error(
        fmt::format("a quote makes one row of {} lines, and {}; close the quote, or remove it",
                    count_line_feeds(row) + 1, fault()));
  }
  while (cells_.size() > columns_.size() && is_blank(cells_.back())) cells_.pop_back();
  if (cells_.size() > columns_.size()) return Row::too_wide;
  if (std::ranges::all_of(cells_, is_blank)) return Row::blank;
  const auto is_column = [this](PaddedView cell) { return names_any(trim(cell), columns_); };
  if (count_filled(cells_) < 2 || cells_.size() < columns_.size() ||
      !std::ranges::all_of(cells_, is_column))
    return Row::cells;
  if (std::ranges::equal(cells_, columns_, same_but_for_case, trim)) return Row::blank;
  if (!std::ranges::is_permutation(cells_, columns_, same_but_for_case, trim)) return Row::cells;
  throw Error(
      "a second header has the columns in another order; give the tables as separate files");
}

std::string Table::fault() const {
  if (is_unclosed()) return "a quote in it is never closed";
  if (cells_.size() > kHeaderReach) return "it has far more cells than the header";
  return fmt::format("it has {} cell{}, and the header {}", cells_.size(),
                     cells_.size() == 1 ? "" : "s", columns_.size());
}

std::size_t Table::count_unquoted_rows(PaddedView row) const {
  if (separator_ != '\t' || row.find('\n') == row.npos) return 0;
  std::size_t count = 0;
  for (std::size_t start = 0, end = 0; start < row.size(); start = end + 1, ++count) {
    end = std::min(row.find('\n', start), row.size());
    if (std::ranges::count(row.substr(start, end - start), '\t') + 1 != std::ssize(columns_))
      return 0;
  }
  return count;
}

}  // namespace mrmpi
