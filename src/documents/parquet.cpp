#include "documents/parquet.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/library.hpp"
#include "documents/fields.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {

namespace {

/// Is added to the column of an unreadable cell.
constexpr std::uint32_t kUnreadable = 1U << 31U;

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
    for_each_cell(header,
                  [&](std::uint32_t /*column*/, PaddedView name) { columns_.emplace_back(name); });
    roles_ = fields_.roles_of_columns(columns_);
    first_choices_ = fields_.first_choices(
        std::reduce(roles_.begin(), roles_.end(), Fields::Roles{0}, std::bit_or()));
  }

 private:
  void read(PaddedView row, Document& document) override {
    document.place = load<std::uint64_t>(row.data());
    fields_.start();
    for_each_cell(row.substr(sizeof document.place), [&](std::uint32_t column, PaddedView value) {
      column < kUnreadable ? fields_.add(roles_[column], value)
                           : check_unneeded(column - kUnreadable);
    });
    fields_.finish(document);
  }

  void check_unneeded(std::uint32_t column) const {
    if ((roles_[column] & first_choices_) == 0) return;
    throw Error(
        fmt::format("the column {} holds neither strings nor numbers; name others with "
                    "--id-field and --text-field",
                    printable(columns_[column])));
  }

  Fields fields_;
  std::vector<std::string> columns_;
  std::vector<Fields::Roles> roles_;
  Fields::Roles first_choices_ = 0;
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

void select_columns(ParquetFile& file, std::span<const std::string> headings,
                    PaddedString& header) {
  std::vector<std::uint32_t> wanted;
  header.clear();
  for (std::uint32_t column = 0; const std::string& name : file.columns()) {
    if (names_any(name, headings)) wanted.push_back(column);
    append_parquet_cell(header, column++, name);
  }
  file.select(wanted);
}

void append_parquet_cell(PaddedString& record, std::uint32_t column, std::string_view value) {
  const CellHead head = {column, static_cast<std::uint32_t>(value.size())};
  record.append({reinterpret_cast<const char*>(&head), sizeof head});
  record.append(value);
}

void append_unreadable_cell(PaddedString& record, std::uint32_t column) {
  append_parquet_cell(record, kUnreadable + column, "");
}

std::unique_ptr<DocumentParser> parquet_parser(PaddedView header, const DocumentRules& rules) {
  return std::make_unique<ParquetParser>(header, rules);
}

}  // namespace mrmpi
