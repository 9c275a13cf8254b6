#include "search/texts.hpp"

#include <fmt/format.h>

#include "mrmpi/detail/error.hpp"

namespace mrmpi::search {

using compact::DocumentText;
using compact::SourceFile;

namespace {

[[noreturn]] void refuse_changed(const std::filesystem::path& path) {
  throw Error(fmt::format("{} has changed since it was indexed", printable(path.native())));
}

}  // namespace

Texts::Texts(compact::Index& index, const std::string& root)
    : index_(index), root_(root.empty() ? index.result().property("input_root") : root) {}

DocumentText Texts::open(compact::DocumentNumber document) {
  if (auto stored = read_stored_text(index_.document_table(), document)) return std::move(*stored);
  const compact::DocumentRow row = index_.documents().row(document);
  if (row.file == compact::kNoSource) {
    throw Error(
        fmt::format("a text index doesn't say where the record {} was; run `mrmpi index` "
                    "on its input",
                    printable(row.name, 200)));
  }
  SourceFile source = index_.documents().source(row.file);
  if (!source.name.empty()) return open_record(source, row);
  records_.reset();
  source.name = row.name;
  return {open_source(source)};
}

std::unique_ptr<Stream> Texts::open_source(const SourceFile& source) {
  if (!sources_ || source.encoding != encoding_)
    sources_ = std::make_unique<Reopener>(root_, encoding_ = source.encoding);
  ReopenedFile file = sources_->open(source.name, source.form);
  if (file.size != source.size || file.mtime_ns != source.mtime_ns)
    refuse_changed(root_ / source.name);
  return std::move(file.text);
}

DocumentText Texts::open_record(const SourceFile& source, const compact::DocumentRow& row) {
  const std::filesystem::path path = root_ / source.name;
  // After a failure, the next call starts afresh.
  std::unique_ptr<SourceRecords> records = std::move(records_);
  if (!records || records_file_ != row.file) {
    records.reset();
    records = std::make_unique<SourceRecords>(source, path,
                                              [this, source] { return open_source(source); });
    records_file_ = row.file;
  }
  const Document& document = records->read(row.place);
  if (document.fields.empty()) refuse_changed(path);
  records_ = std::move(records);

  DocumentText found;
  std::string text;
  for (const PaddedView field : document.fields) {
    if (!field.empty() && !text.empty()) found.field_starts->push_back((text += '\n').size());
    text += field;
  }
  found.text = stream_of(std::move(text));
  return found;
}

}  // namespace mrmpi::search
