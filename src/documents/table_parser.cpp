#include "documents/table_parser.hpp"

#include "documents/fields.hpp"
#include "documents/table.hpp"

namespace mrmpi {

namespace {

class TableParser final : public DocumentParser {
 public:
  TableParser(PaddedView header, const DocumentRules& rules)
      : fields_(rules),
        table_(header, fields_.names()),
        roles_(fields_.roles_of_columns(table_.columns())) {
    while (roles_.back() == 0) roles_.pop_back();
  }

 private:
  void read(PaddedView row, Document& document) override {
    const Table::Row kind = table_.read(row);
    if (kind == Table::Row::blank) return;
    if (kind != Table::Row::cells || table_.cells().size() < roles_.size()) {
      document.fault = table_.fault();
      return;
    }
    fields_.start();
    for (std::size_t i = 0; i < roles_.size(); ++i) fields_.add(roles_[i], table_.cells()[i]);
    fields_.finish(document);
    if (table_.count_unquoted_rows(row) > 0) {
      document.warning =
          "a quoted cell holds lines that look like rows of their own; if the table was written "
          "without quoting, remove its header and give --documents lines";
    }
  }

  Fields fields_;
  Table table_;
  /// The roles of each column, up to the last column that has any.
  std::vector<Fields::Roles> roles_;
};

}  // namespace

std::unique_ptr<DocumentParser> table_parser(PaddedView header, const DocumentRules& rules) {
  return std::make_unique<TableParser>(header, rules);
}

}  // namespace mrmpi
