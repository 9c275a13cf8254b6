#include "compact/conversion.hpp"

#include <fmt/format.h>

#include "compact/contents.hpp"
#include "compact/derived.hpp"
#include "compact/postings_writer.hpp"

namespace mrmpi::compact {

namespace {

class Converter final : public Contents::Reader {
 public:
  Converter(EntrySink& table, Layout layout)
      : table_(table), postings_(table, layout), rows_(table) {}

  void start_term(PaddedView term) override {
    postings_.end_chunk();
    postings_.start_term(term);
  }
  void add_posting(const Posting& posting, std::uint8_t length) override {
    if (posting.positions.empty()) postings_.add_count(posting.document, length, posting.count);
    for (const std::uint32_t position : posting.positions)
      postings_.add_position(posting.document, length, position);
  }
  void add_row(DocumentNumber document, const DocumentRow& row) override {
    rows_.add(document, row);
  }
  void add_source(std::uint64_t file, SourceFile source) override {
    rows_.end_entry();
    table_.end_entry(numbered_key(kSourceKey, file), source.encoded());
  }
  void add_sheet(const Sheet& sheet) override { sheet.write(table_); }
  void finish() {
    postings_.end_chunk();
    rows_.end_entry();
  }

 private:
  EntrySink& table_;
  PostingsWriter postings_;
  RowsWriter rows_;
};

}  // namespace

std::unique_ptr<Index> open_index(const std::filesystem::path& folder,
                                  const std::filesystem::path& scratch) {
  Result result(folder);
  const Facts facts(result);
  if (!facts.is_text) return std::make_unique<Index>(std::move(result));

  ScratchMemory memory(scratch);
  const std::unique_ptr<Contents> contents = text_contents(result, memory);
  const auto write = [&](std::uint32_t table, EntrySink& entries) {
    Converter converter(entries, facts.layout);
    contents->read(table, 0, UINT64_MAX, converter);
    converter.finish();
  };
  const std::string notice = fmt::format(
      "the text postings are converted; `mpirun mrmpi index{} {} NEW` does that on many ranks",
      facts.options(), printable(folder.native()));
  Index::OpenTable tables =
      derived_tables(result, {kConvertedFile, facts.parts + 1, write, notice}, scratch);
  return std::make_unique<Index>(std::move(result), std::move(tables));
}

}  // namespace mrmpi::compact
