#include "search/texts.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "documents/fields.hpp"
#include "documents/parquet.hpp"
#include "documents/tab_lines.hpp"
#include "documents/table.hpp"
#include "mrmpi/detail/error.hpp"
#include "text/lines.hpp"

namespace mrmpi::search {

using compact::DocumentText;
using compact::SourceFile;

namespace {

[[noreturn]] void refuse_changed(const std::filesystem::path& path) {
  throw Error(fmt::format("{} has changed since it was indexed", printable(path.native())));
}

/// The record that `text` starts with, or nothing if it takes more text to tell.
std::optional<PaddedView> first_record(PaddedView text, bool is_last, FileForm form,
                                       Framer* framer) {
  if (framer != nullptr) {
    std::vector<PaddedView> records;
    framer->cut(text, is_last, 1, records);
    return records.empty() ? std::nullopt : std::optional(records[0]);
  }
  const bool is_joined = form == FileForm::tab_lines;
  const std::size_t end = text.find_first_of(is_joined ? "\n" : "\n\r");
  if (text.empty() || (end == PaddedView::npos && !is_last)) return std::nullopt;
  LineSplitter splitter;
  const std::span<const PaddedView> lines =
      splitter.split(text.substr(0, std::min(end, text.size()) + 1));
  return is_joined ? TabLineJoiner().join(lines)[0] : lines[0];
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
  if (!source.name.empty()) return open_record(source, row.place);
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

DocumentText Texts::open_record(const SourceFile& source, std::uint64_t place) {
  PaddedString header;
  const PaddedString record = source.form == FileForm::parquet
                                  ? read_parquet_row(source, place, header)
                                  : read_record(source, place, header);
  const auto parser = make_parser(source.form, header.view(), source.rules);
  const Document& document = parser->parse(record.view(), place);
  if (document.fields.empty()) refuse_changed(root_ / source.name);

  DocumentText found;
  std::string text;
  for (const PaddedView field : document.fields) {
    if (!field.empty() && !text.empty()) found.field_starts->push_back((text += '\n').size());
    text += field;
  }
  found.text = stream_of(std::move(text));
  return found;
}

PaddedString Texts::read_record(const SourceFile& source, std::uint64_t place,
                                PaddedString& header) {
  const Fields fields(source.rules);
  if (source.form == FileForm::table) {
    const PaddedString start(open_source(source)->take(kUtf8Bom.size() + kHeaderReach));
    const PaddedView head = without_bom(start.view()).substr(0, kHeaderReach);
    header.assign(Table(head, fields.names(), head.size() < kHeaderReach).short_head());
  }
  const std::unique_ptr<Framer> framer =
      needs_framer(source.form) ? make_framer(source.form, header.view(), fields.names()) : nullptr;
  const std::unique_ptr<Stream> stream = open_source(source);
  stream->skip(place);
  PaddedString text;
  for (std::size_t wanted = 16 * kKiB; text.size() <= 2 * kLineLimitBytes; wanted *= 2) {
    text.append(stream->take(wanted - text.size()));
    const bool is_last = text.size() < wanted;
    if (const auto record = first_record(text.view(), is_last, source.form, framer.get()))
      return PaddedString(*record);
    if (is_last) break;
  }
  refuse_changed(root_ / source.name);
}

PaddedString Texts::read_parquet_row(const SourceFile& source, std::uint64_t row,
                                     PaddedString& header) {
  const auto read = [&](std::uint64_t offset, std::span<char> into) {
    const std::unique_ptr<Stream> stream = open_source(source);
    stream->skip(offset);
    stream->read(into);
  };
  const std::uint64_t size = open_source(source)->skip(UINT64_MAX);
  const std::unique_ptr<ParquetFile> file = load_parquet()({root_ / source.name, size, read});
  if (row >= file->size()) refuse_changed(root_ / source.name);
  select_columns(*file, Fields(source.rules).names(), header);
  PaddedString record;
  file->read(row, record);
  return record;
}

}  // namespace mrmpi::search
