#include "documents/parquet.hpp"

#include "base/library.hpp"
#include "documents/fields.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {

namespace {

struct CellHead {
  std::uint32_t column;
  std::uint32_t size;
};

template <class Use>
void for_each_cell(PaddedView cells, Use use) {
  while (!cells.empty()) {
    const auto head = load<CellHead>(cells.data());
    use(head.column, cells.substr(sizeof head, head.size));
    cells.remove_prefix(sizeof head + head.size);
  }
}

class ParquetParser final : public DocumentParser {
 public:
  ParquetParser(PaddedView header, const DocumentRules& rules) : fields_(rules) {
    std::vector<std::string> columns;
    for_each_cell(header,
                  [&](std::uint32_t /*column*/, PaddedView name) { columns.emplace_back(name); });
    roles_ = fields_.roles_of_columns(columns);
  }

 private:
  void read(PaddedView row, Document& document) override {
    document.place = load<std::uint64_t>(row.data());
    fields_.start();
    for_each_cell(row.substr(sizeof document.place), [&](std::uint32_t column, PaddedView value) {
      fields_.add(roles_[column], value);
    });
    fields_.finish(document);
  }

  Fields fields_;
  std::vector<Fields::Roles> roles_;
};

}  // namespace

OpenParquet& load_parquet() {
  if (MRMPI_HAVE_ARROW == 0) {
    throw UsageError(
        "Parquet needs Apache Arrow, and this mrmpi was built without it; build it in the conda "
        "environment of environment.yml, which has Arrow (see docs/install.md), or convert the "
        "files to JSON");
  }
  static auto* const open =
      *static_cast<OpenParquet* const*>(load_symbol("parquet", "mrmpi_parquet"));
  return *open;
}

void append_parquet_cell(PaddedString& record, std::uint32_t column, std::string_view value) {
  const CellHead head = {column, static_cast<std::uint32_t>(value.size())};
  record.append({reinterpret_cast<const char*>(&head), sizeof head});
  record.append(value);
}

std::unique_ptr<DocumentParser> parquet_parser(PaddedView header, const DocumentRules& rules) {
  return std::make_unique<ParquetParser>(header, rules);
}

}  // namespace mrmpi
