#include "search/query_file.hpp"

#include <fmt/ranges.h>

#include <map>

#include "documents/json.hpp"
#include "mrmpi/detail/error.hpp"
#include "search/small_file.hpp"
#include "search/topics.hpp"
#include "text/lines.hpp"

namespace mrmpi::search {

namespace {

bool starts_as_json(PaddedView text) {
  text = trim(text);
  if (text.starts_with('[')) text = trim(text.substr(1));
  return text.starts_with('{') && trim(text.substr(1)).starts_with('"');
}

class QueryFile {
 public:
  explicit QueryFile(const std::string& path) : file_(path) {}

  std::vector<NamedQuery> read() {
    if (starts_as_json(file_.text())) {
      read_json();
    } else if (const std::vector<PaddedView> topics = find_topics(file_.text()); !topics.empty()) {
      file_.read(topics, [&](PaddedView topic) { add(read_topic(topic), topic); });
    } else {
      read_table();
    }
    if (queries_.empty()) {
      throw Error(
          fmt::format("{} has no queries; give it lines id<TAB>text", printable(file_.path())));
    }
    return std::move(queries_);
  }

 private:
  void add(NamedQuery query, PaddedView record) {
    if (const auto [first, is_new] = records_by_id_.try_emplace(query.id, record); !is_new) {
      throw Error(fmt::format("line {} has the id {} too; make the ids unique",
                              file_.line_of(first->second), printable(query.id, 60)));
    }
    queries_.push_back(std::move(query));
  }

  void read_json() {
    const auto parser = json_parser({"jsonl", query_id_headings(), text_headings_});
    file_.read(file_.records(*json_framer(), file_.text().data()), [&](PaddedView record) {
      const Document& query = parser->parse(record, 0);
      if (!query.fault.empty()) throw Error(query.fault);
      if (!query.fields.empty()) add({std::string(query.id), std::string(query.fields[0])}, record);
    });
  }

  void read_table() {
    const std::optional<Table> own = file_.table(2);
    const PaddedString usual_header("id\ttext\n");
    Table table = own ? *own : Table(usual_header.view(), query_id_headings());
    const std::size_t id = table.find_column(query_id_headings()).value_or(0);
    const std::size_t text = table.find_column(text_headings_).value_or(id + 1);
    file_.read(own ? file_.records(*table.framer(), table.header().end()) : file_.lines(),
               [&](PaddedView row) { read_row(table, row, id, text); });
  }

  void read_row(Table& table, PaddedView row, std::size_t id_column, std::size_t text_column) {
    if (table.count_unquoted_rows(row) > 0)
      throw Error("a quote here seems to run into the next query; remove it");
    const Table::Row kind = table.read(row);
    if (kind == Table::Row::blank) return;
    const std::span<const PaddedView> cells = table.cells();
    if (cells.size() <= std::max(id_column, text_column) || is_blank(cells[id_column])) {
      throw Error(
          fmt::format("`{}` should be an id, a tab and the query's text", printable(row, 60)));
    }
    // Cells past the header's are the rest of a text that had separators in it.
    const auto text =
        cells.subspan(text_column, kind == Table::Row::too_wide ? std::dynamic_extent : 1);
    add({std::string(trim(cells[id_column])),
         fmt::format("{}",
                     fmt::join(std::vector<std::string_view>(text.begin(), text.end()), " "))},
        row);
  }

  const std::vector<std::string> text_headings_ = {"text", "query", "question", "title"};

  SmallFile file_;
  std::vector<NamedQuery> queries_;
  std::map<std::string, PaddedView> records_by_id_;
};

}  // namespace

std::vector<NamedQuery> read_query_file(const std::string& path) { return QueryFile(path).read(); }

}  // namespace mrmpi::search
