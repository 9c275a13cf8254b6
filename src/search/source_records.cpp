#include "search/source_records.hpp"

#include "base/limits.hpp"
#include "documents/fields.hpp"
#include "documents/tab_lines.hpp"
#include "documents/table.hpp"
#include "text/lines.hpp"

namespace mrmpi::search {

namespace {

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

SourceRecords::SourceRecords(const compact::SourceFile& source, const std::string& path, Open open)
    : form_(source.form), open_(std::move(open)) {
  const Fields fields(source.rules);
  PaddedString header;
  if (form_ == FileForm::parquet) {
    const auto read = [this](std::uint64_t offset, std::span<char> into) {
      seek(offset);
      fill(into.size());
      text_.view().copy(into.data(), into.size());
    };
    const std::uint64_t size = open_()->skip(UINT64_MAX);
    parquet_ = load_parquet()({path, size, read});
    select_columns(*parquet_, fields.names(), header);
  } else if (form_ == FileForm::table) {
    seek(0);
    fill(kUtf8Bom.size() + kHeaderReach);
    const PaddedView head = without_bom(text_.view()).substr(0, kHeaderReach);
    header.assign(Table(head, fields.names(), head.size() < kHeaderReach).short_head());
  }
  if (needs_framer(form_)) framer_ = make_framer(form_, header.view(), fields.names());
  parser_ = make_parser(form_, header.view(), source.rules);
}

void SourceRecords::seek(std::uint64_t offset) {
  if (!stream_ || offset < offset_) {
    stream_.reset();
    stream_ = open_();
    text_.clear();
    offset_ = 0;
  }
  const std::uint64_t held = std::min<std::uint64_t>(offset - offset_, text_.size());
  stream_->skip(offset - offset_ - held);
  text_.assign(std::string(text_.view().substr(held)));
  offset_ = offset;
}

bool SourceRecords::fill(std::size_t size) {
  if (text_.size() < size) text_.append(stream_->take(size - text_.size()));
  return text_.size() >= size;
}

PaddedView SourceRecords::record_at(std::uint64_t place) {
  seek(place);
  for (std::size_t wanted = 16 * kKiB; wanted <= 2 * kLineLimitBytes; wanted *= 2) {
    const bool is_last = !fill(wanted);
    if (const auto record = first_record(text_.view(), is_last, form_, framer_.get()))
      return *record;
    if (is_last) break;
  }
  return {};
}

const Document& SourceRecords::read(std::uint64_t place) {
  static const Document kNone;
  row_.clear();
  if (parquet_ && place < parquet_->size()) parquet_->read(place, row_, kLineLimitBytes);
  const PaddedView record = parquet_ ? row_.view() : record_at(place);
  return record.empty() ? kNone : parser_->parse(record, place);
}

}  // namespace mrmpi::search
