#include "compact/documents_writer.hpp"

#include <fmt/format.h>

#include "compact/packing.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi::compact {

namespace {

/// An entry ends with the name that takes its names to this size. With up to 3 bytes more for each,
/// or 4 for a long one, every group then starts at an offset that fits in 2 bytes.
constexpr std::size_t kMostNameBytes = 56'000;

void append_strings(PaddedString& out, const std::vector<std::string>& strings) {
  append_varint(out, strings.size());
  for (const std::string& each : strings) append_string(out, each);
}

std::vector<std::string> take_strings(ByteReader& in) {
  std::vector<std::string> strings;
  for (std::uint64_t left = in.varint(); left > 0; --left) strings.emplace_back(in.string());
  return strings;
}

}  // namespace

std::string SourceFile::encoded() const {
  PaddedString out;
  append_string(out, name);
  append_varint(out, size);
  append_fixed(out, mtime_ns);
  append_string(out, encoding);
  if (!name.empty()) {
    append_fixed(out, form);
    append_string(out, rules.documents);
    append_strings(out, rules.id_fields);
    append_strings(out, rules.text_fields);
  }
  return std::string(out.view());
}

SourceFile SourceFile::decode(PaddedView head) {
  ByteReader in(head);
  SourceFile file = {std::string(in.string()), in.varint(), in.fixed<std::int64_t>(),
                     std::string(in.string())};
  if (file.name.empty()) return file;
  file.form = in.fixed<FileForm>();
  require(file.form <= FileForm::parquet);
  file.rules = {std::string(in.string()), take_strings(in), take_strings(in)};
  return file;
}

void refuse_long_document(std::string_view name) {
  throw Error(fmt::format("{} has over {} words, the most for one document; cut it into several",
                          printable(name, 200), kMostWords));
}

void RowsWriter::add(DocumentNumber document, const DocumentRow& row) {
  if (row.length > kMostWords) refuse_long_document(row.name);
  if (lengths_.empty() || row.file_facts() != file_facts_ || row.place < place_) {
    append_varint(places_, 2 * row.place + 1);
    append_varint(places_, row.file_facts());
  } else {
    append_varint(places_, 2 * (row.place - place_));
  }
  file_facts_ = row.file_facts();
  place_ = row.place;
  last_ = document;
  lengths_.push_back(static_cast<std::uint32_t>(row.length));
  names_.append(row.name);
  name_starts_.push_back(names_.size());
  if ((document + 1) % kRowsAtOnce == 0 || names_.size() >= kMostNameBytes) end_entry();
}

PaddedView RowsWriter::name(std::size_t i) const {
  return names_.view().substr(name_starts_[i], name_starts_[i + 1] - name_starts_[i]);
}

void RowsWriter::add_names(PaddedView least) {
  body_.clear();
  for (std::size_t i = 0; i < lengths_.size(); ++i) {
    const bool starts_group = i % kNameGroup == 0;
    if (starts_group) {
      const auto offset = static_cast<std::uint16_t>(body_.size());
      table_.append({reinterpret_cast<const char*>(&offset), sizeof offset});
    }
    const std::size_t shared = common_prefix(name(i), starts_group ? least : name(i - 1));
    append_varint(body_, shared);
    append_string(body_, name(i).substr(shared));
  }
  table_.add_body(body_.view());
}

void RowsWriter::end_entry() {
  if (lengths_.empty()) return;
  body_.clear();
  for (std::span left = lengths_; !left.empty();) {
    const std::size_t count = std::min(kBlock, left.size());
    pack_numbers(left.first(count), body_);
    left = left.subspan(count);
  }
  table_.add_body(body_.view());

  PaddedView least = name(0).substr(0, kNameBoundBytes);
  PaddedView greatest = least;
  for (std::size_t i = 1; i < lengths_.size(); ++i) {
    least = std::min(least, name(i).substr(0, kNameBoundBytes));
    greatest = std::max(greatest, name(i).substr(0, kNameBoundBytes));
  }
  add_names(least);
  table_.add_body(places_.view());

  body_.clear();
  append_varint(body_, lengths_.size());
  append_string(body_, least);
  append_string(body_, greatest);
  table_.end_entry(numbered_key(kRowsKey, last_), body_.view());
  lengths_.clear();
  names_.clear();
  name_starts_.resize(1);
  places_.clear();
}

}  // namespace mrmpi::compact
