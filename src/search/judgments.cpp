#include "search/judgments.hpp"

#include <fmt/format.h>

#include <climits>
#include <cmath>

#include "base/number.hpp"
#include "search/small_file.hpp"
#include "text/lines.hpp"

namespace mrmpi::search {

namespace {

std::vector<PaddedView> split_at_spaces(PaddedView line) {
  std::vector<PaddedView> words;
  while (!(line = trim(line)).empty()) {
    const auto* const end = std::ranges::find_if(line, is_space);
    words.push_back(line.substr(0, static_cast<std::size_t>(end - line.begin())));
    line.remove_prefix(words.back().size());
  }
  return words;
}

[[noreturn]] void refuse_judgment(PaddedView row) {
  throw Error(fmt::format("`{}` should be a query's id, 0, a document's id and a whole number",
                          printable(row, 60)));
}

void add_judgment(Judgments& all, PaddedView row, PaddedView query, PaddedView document,
                  PaddedView grade) {
  const double number = parse_number<double>(trim(grade)).value_or(NAN);
  if (number != std::trunc(number) || std::abs(number) > INT_MAX || is_blank(query) ||
      is_blank(document))
    refuse_judgment(row);
  Grades& grades = all[std::string(trim(query))];
  if (grades.emplace(trim(document), static_cast<int>(number)).first->second != number) {
    throw Error(fmt::format("an earlier line gives {} another grade for this query; remove one",
                            printable(document, 60)));
  }
}

/// With a header, its columns may come in any order.
void read_judgment_table(const SmallFile& file, Table& table, Judgments& all) {
  using Names = std::vector<std::string>;
  const std::size_t last = table.columns().size() - 1;
  const std::array columns = {
      table.find_column(query_id_headings()).value_or(0),
      table.find_column(Names{"corpus-id", "corpus_id", "doc_id", "docid", "docno", "pid"})
          .value_or(last - 1),
      table.find_column(Names{"score", "relevance", "rel", "label"}).value_or(last)};
  file.read(file.records(*table.framer(), table.header().end()), [&](PaddedView row) {
    const Table::Row kind = table.read(row);
    if (kind == Table::Row::blank) return;
    const std::span<const PaddedView> cells = table.cells();
    if (kind != Table::Row::cells || cells.size() <= std::ranges::max(columns))
      refuse_judgment(row);
    add_judgment(all, row, cells[columns[0]], cells[columns[1]], cells[columns[2]]);
  });
}

/// Cells are split as in a table with tabs if that gives three or four, and otherwise at spaces.
void read_judgment_lines(const SmallFile& file, Judgments& all) {
  const PaddedString header("query\titeration\tdocument\tgrade\n");
  Table table(header.view(), {});
  file.read(file.lines(), [&](PaddedView line) {
    const Table::Row kind = table.read(trim(line));
    if (kind == Table::Row::blank) return;
    std::vector<PaddedView> cells(table.cells().begin(), table.cells().end());
    if (kind != Table::Row::cells || cells.size() < 3 || split_at_spaces(cells[0]).size() > 1 ||
        std::ranges::any_of(cells, is_blank)) {
      cells = split_at_spaces(line);
    }
    if (cells.size() != 3 && cells.size() != 4) refuse_judgment(line);
    add_judgment(all, line, cells[0], cells.end()[-2], cells.back());
  });
}

}  // namespace

Judgments read_judgments(const std::string& path) {
  const SmallFile file(path);
  Judgments all;
  if (std::optional<Table> table = file.table(3)) {
    read_judgment_table(file, *table, all);
  } else {
    read_judgment_lines(file, all);
  }
  if (all.empty()) throw Error(printable(path) + " has no judgments");
  return all;
}

}  // namespace mrmpi::search
