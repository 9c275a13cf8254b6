#include "compact/stored_text.hpp"

#include <zstd.h>

#include "compact/documents_writer.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi::compact {

namespace {

/// The most that a sheet holds: its text, and one byte for each stretch.
constexpr std::size_t kSheetBytes = 64 * kKiB;
constexpr int kLevel = 1;

class StoredText final : public Stream {
 public:
  StoredText(Table::Cursor entry, DocumentNumber document,
             std::shared_ptr<std::vector<std::uint64_t>> field_starts)
      : entry_(std::move(entry)), document_(document), field_starts_(std::move(field_starts)) {}

  [[nodiscard]] bool has_next_sheet() const {
    return entry_ && entry_->key.starts_with(kTextKey) && Sheet::of(*entry_).first <= document_;
  }

  std::size_t read(std::span<char> into) override {
    std::size_t filled = 0;
    while (filled < into.size() && (taken_ < text_.size() || has_next_sheet())) {
      if (taken_ == text_.size()) read_sheet();
      const std::size_t count = text_.copy(into.data() + filled, into.size() - filled, taken_);
      taken_ += count;
      filled += count;
    }
    return filled;
  }

 private:
  void read_sheet() {
    const Sheet sheet = Sheet::of(*entry_);
    const PaddedView body = sheet.body.verified();
    const std::size_t size =
        ZSTD_decompress(sheet_.resize(2 * kSheetBytes), 2 * kSheetBytes, body.data(), body.size());
    require(ZSTD_isError(size) == 0);
    ByteReader in(sheet_.view().substr(0, size));
    ByteReader stretches(in.string());

    offset_ += std::exchange(taken_, 0);
    text_.clear();
    DocumentNumber document = sheet.first;
    for (bool is_first = true; !stretches.empty(); is_first = false) {
      const std::uint64_t stretch = stretches.varint();
      const auto start = static_cast<TextStart>(stretch % 4);
      const PaddedView text = in.bytes(stretch / 4);
      if (start == TextStart::document && !is_first) ++document;
      if (document != document_) continue;
      if (start == TextStart::field && offset_ + text_.size() > 0) {
        field_starts_->push_back(offset_ + (text_ += '\n').size());
      }
      text_ += text;
    }
    entry_.advance();
  }

  Table::Cursor entry_;
  DocumentNumber document_;
  std::shared_ptr<std::vector<std::uint64_t>> field_starts_;
  PaddedString sheet_;
  /// The document's text from the last sheet read, and the offset of that in the document.
  std::string text_;
  std::uint64_t offset_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace

SheetWriter::SheetWriter() : compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!compressor_) throw std::bad_alloc();
}

bool SheetWriter::is_full() const { return text_.size() + stretches_.size() >= kSheetBytes; }

std::string_view SheetWriter::add(std::string_view text, TextStart start) {
  if (start == TextStart::document && !empty()) ++later_documents_;
  if (start != TextStart::nothing || empty()) stretches_.push_back(static_cast<unsigned>(start));
  const std::size_t count = std::min(text.size(), kSheetBytes - text_.size() - stretches_.size());
  text_ += text.substr(0, count);
  stretches_.back() += 4 * count;
  return text.substr(count);
}

std::string_view SheetWriter::take() {
  PaddedString stretches;
  for (const std::uint64_t stretch : stretches_) append_varint(stretches, stretch);
  PaddedString sheet;
  append_string(sheet, stretches.view());
  sheet.append(text_);
  body_.resize(ZSTD_compressBound(sheet.size()));
  const std::size_t size = ZSTD_compressCCtx(compressor_.get(), body_.data(), body_.size(),
                                             sheet.view().data(), sheet.size(), kLevel);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  stretches_.clear();
  text_.clear();
  later_documents_ = 0;
  return {body_.data(), size};
}

Sheet Sheet::of(const Entry& entry) {
  const DocumentNumber last = number_in_key(entry.key);
  const std::uint64_t later = ByteReader(entry.head).varint();
  require(later <= last);
  return {last - later, last, entry.body(0)};
}

void Sheet::write(EntrySink& table) const {
  PaddedString head;
  append_varint(head, last - first);
  table.add_body(body.verified());
  table.end_entry(numbered_key(kTextKey, last), head.view());
}

std::optional<DocumentText> read_stored_text(const Table& table, DocumentNumber document) {
  DocumentText found;
  auto text = std::make_unique<StoredText>(table.from(numbered_key(kTextKey, document)), document,
                                           found.field_starts);
  if (!text->has_next_sheet()) return std::nullopt;
  found.text = std::move(text);
  return found;
}

}  // namespace mrmpi::compact
