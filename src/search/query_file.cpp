#include "search/query_file.hpp"

#include <fmt/ranges.h>

#include <map>

#include "base/limits.hpp"
#include "base/utf8.hpp"
#include "documents/fields.hpp"
#include "documents/table.hpp"
#include "mrmpi/detail/error.hpp"
#include "text/lines.hpp"
#include "text/source_lines.hpp"

namespace mrmpi::search {

namespace {

class QueryFile {
 public:
  QueryFile(PaddedView text, Analyzer& analyzer)
      : text_(text), analyzer_(analyzer), table_(text.substr(0, kHeadBytes), id_headings_) {
    if (!table_.is_recognised() || table_.columns().size() < 2) {
      table_ = Table(usual_header_.view(), id_headings_);
      const std::span<const PaddedView> lines = lines_.split(text);
      rows_.assign(lines.begin(), lines.end());
      return;
    }
    const auto column_of = [&](std::span<const std::string> headings, std::size_t otherwise) {
      const auto& columns = table_.columns();
      const auto found = std::ranges::find_if(
          columns, [&](std::string_view name) { return names_any(name, headings); });
      return found == columns.end() ? otherwise : static_cast<std::size_t>(found - columns.begin());
    };
    id_column_ = column_of(id_headings_, 0);
    text_column_ = column_of(text_headings_, id_column_ + 1);
    const auto body = static_cast<std::size_t>(table_.header().end() - text.begin());
    table_.framer()->cut(text.substr(body), /*is_last=*/true, UINT64_MAX, rows_);
  }

  std::vector<NamedQuery> read(const std::string& path) {
    for (const PaddedView row : rows_) {
      try {
        add(without_bom(row));
      } catch (const Error& error) {
        throw Error(fmt::format("line {} of {}: {}", line_of(row), printable(path), error.what()));
      }
    }
    return std::move(queries_);
  }

 private:
  /// Throws an Error that says what is wrong with the row.
  void add(PaddedView row) {
    if (!is_clean_utf8(row)) {
      throw Error(fmt::format("{} is not UTF-8 text; save the file as UTF-8", printable(row, 60)));
    }
    if (table_.count_unquoted_rows(row) > 0)
      throw Error("a quote here seems to run into the next query; remove it");
    const Table::Row kind = table_.read(row);
    if (kind == Table::Row::blank) return;
    const std::span<const PaddedView> cells = table_.cells();
    if (cells.size() <= std::max(id_column_, text_column_) || is_blank(cells[id_column_])) {
      throw Error(
          fmt::format("`{}` should be an id, a tab and the query's text", printable(row, 60)));
    }
    const std::string id(trim(cells[id_column_]));
    if (const auto [first, is_new] = rows_by_id_.try_emplace(id, row); !is_new) {
      throw Error(fmt::format("line {} has the id {} too; make the ids unique",
                              line_of(first->second), printable(id, 60)));
    }
    // Cells past the header's are the rest of a text that had separators in it.
    const auto text =
        cells.subspan(text_column_, kind == Table::Row::too_wide ? std::dynamic_extent : 1);
    queries_.push_back(
        {id, analyzer_.words(fmt::format(
                 "{}", fmt::join(std::vector<std::string_view>(text.begin(), text.end()), " ")))});
  }

  std::size_t line_of(PaddedView row) {
    return lines_.split(text_.substr(0, static_cast<std::size_t>(row.data() - text_.data()) + 1))
        .size();
  }

  const std::vector<std::string> id_headings_ = {"id", "_id", "qid", "query_id", "query-id"};
  const std::vector<std::string> text_headings_ = {"text", "query", "question"};
  const PaddedString usual_header_{"id\ttext\n"};

  PaddedView text_;
  Analyzer& analyzer_;
  Table table_;
  std::size_t id_column_ = 0;
  std::size_t text_column_ = 1;
  LineSplitter lines_;
  std::vector<PaddedView> rows_;
  std::vector<NamedQuery> queries_;
  std::map<std::string, PaddedView> rows_by_id_;
};

}  // namespace

std::vector<NamedQuery> read_query_file(const std::string& path, Analyzer& analyzer) {
  PaddedString text;
  read_lines(path, [&](const SourceLine& line) {
    text.append(line.text);
    text.append("\n");
    return true;
  });
  std::vector<NamedQuery> queries = QueryFile(text.view(), analyzer).read(path);
  if (queries.empty()) {
    throw Error(fmt::format("{} has no queries; give it lines id<TAB>text", printable(path)));
  }
  return queries;
}

}  // namespace mrmpi::search
