#include "mrmpi/search/document_table.hpp"

#include <charconv>

#include "mrmpi/base/error.hpp"
#include "mrmpi/search/gallop.hpp"
#include "mrmpi/text/scan.hpp"

namespace mrmpi::search {

namespace {

/// Takes a tab and a number from the front of `fields`.
template <class Number>
bool take_field(std::string_view& fields, Number& number) {
  if (!fields.starts_with('\t')) return false;
  const auto [end, error] = std::from_chars(fields.begin() + 1, fields.end(), number);
  fields = {end, fields.end()};
  return error == std::errc();
}

}  // namespace

std::uint64_t DocumentTable::Page::cost() const {
  return kEntryBytes + text.size() + rows.size() * sizeof(Row) + stamps.size() * sizeof(FileStamp);
}

DocumentTable::DocumentTable(const Result& result, std::uint64_t cache_bytes)
    : text_(result, kName, SortedText::Keys::escaped), pages_(cache_bytes) {
  turn_to(0);
}

DocumentId DocumentTable::find(std::string_view name) {
  const auto is_before = [&](const Row& row) { return row.name < name; };
  // The finger only moves forward, so a miss means an earlier row or another page.
  for (const bool is_first_try : {true, false}) {
    if (!is_first_try) turn_to(text_.page_of(name));
    const std::vector<Row>& rows = page_->rows;
    if (rows.empty() || is_before(rows.back())) continue;
    const auto found = gallop(rows.begin() + finger_, rows.end(), is_before);
    if (found == rows.end() || found->name != name) continue;
    finger_ = found - rows.begin() + 1;
    return page_number_ * kPageRows + finger_ - 1;
  }
  fail_damaged_result(text_.text()->path(), "it lacks the document " + printable(name, 200));
}

DocumentId DocumentTable::first_from(DocumentId id) {
  for (; id / kPageRows < text_.page_count(); id += kPageRows - id % kPageRows) {
    if (id / kPageRows != page_number_) turn_to(id / kPageRows);
    if (id % kPageRows < page_->rows.size()) return id;
  }
  return kNoDocument;
}

FileStamp DocumentTable::stamp(DocumentId id) {
  turn_to(id / kPageRows);
  return page_->stamps.at(id % kPageRows);
}

void DocumentTable::turn_to(std::uint64_t page) {
  page_ = pages_.get(page, [&] { return read_page(page); });
  page_number_ = page;
  finger_ = 0;
}

DocumentTable::Page DocumentTable::read_page(std::uint64_t number) {
  const std::uint64_t start = text_.page_start(number);
  const std::uint64_t size = text_.page_start(number + 1) - start;
  TextReader& reader = text_.reader();
  reader.seek(start);
  while (reader.ahead().size() < size) reader.read_more();

  Page page;
  const PaddedView text = page.text.assign(reader.ahead().substr(0, size));
  const bool has_escapes = text.find('%') != PaddedView::npos;
  page.rows.reserve(count_line_feeds(text));
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(1)) {
    Row& row = page.rows.emplace_back(Row{rest.substr(0, rest.find('\t'))});
    rest.remove_prefix(row.name.size());
    if (has_escapes) row.name = unescape_name(row.name, page.unescaped_names.emplace_front());
    bool is_sound = take_field(rest, row.length);
    if (rest.starts_with('\t')) {
      FileStamp& stamp = page.stamps.emplace_back();
      is_sound = is_sound && take_field(rest, stamp.size) && take_field(rest, stamp.mtime_ns);
    }
    if (!is_sound || !rest.starts_with('\n')) reader.text().fail(start);
  }
  return page;
}

}  // namespace mrmpi::search
