#include <utility>

#include "base/number.hpp"
#include "compact/contents.hpp"
#include "compact/text_documents.hpp"
#include "result/postings.hpp"
#include "result/text_part.hpp"

namespace mrmpi::compact {

namespace {

/// Cuts a text part into fields, and holds about a block however long its lines are.
class FieldReader {
 public:
  /// On the first line that starts at `begin` or later, if one starts before `end`.
  FieldReader(TextPart& part, std::uint64_t begin, std::uint64_t end) : part_(part) {
    if (begin == 0) return;
    next_block_ = part.block_at(begin - 1);
    offset_ = part.entry(next_block_).offset;
    read_block();
    for (at_ = begin - 1 - offset_; offset() < std::min(end, part.size()); read_block()) {
      const std::size_t feed = text_.view().find('\n', at_);
      at_ = std::min(feed, text_.size() - 1) + 1;
      if (feed != PaddedView::npos || offset() >= std::min(end, part.size())) break;
    }
  }

  [[nodiscard]] std::uint64_t offset() const { return offset_ + at_; }
  /// Whether the last field ended its line.
  [[nodiscard]] bool ended_line() const { return text_.view()[at_ - 1] == '\n'; }

  /// The text before the next `separator` or line feed. It is valid until the next call.
  PaddedView take(char separator) {
    for (std::size_t size = 0;; read_block()) {
      const PaddedView rest = text_.view().substr(at_);
      while (size < rest.size() && rest[size] != separator && rest[size] != '\n') ++size;
      if (size == rest.size()) continue;
      at_ += size + 1;
      return rest.substr(0, size);
    }
  }

 private:
  void read_block() {
    if (at_ > 0) text_.assign(std::string(text_.view().substr(at_)));
    offset_ += std::exchange(at_, 0);
    part_.append_block(next_block_++, text_);
  }

  TextPart& part_;
  std::uint64_t next_block_ = 0;
  PaddedString text_;
  std::uint64_t offset_ = 0;
  std::size_t at_ = 0;
};

class TextContents final : public Contents {
 public:
  TextContents(const Result& result, std::pmr::memory_resource& memory)
      : result_(result), facts_(result), memory_(memory) {
    const std::optional<Postings> postings = postings_named(result.property("postings"));
    require(postings.has_value());
    postings_ = *postings;
  }

  [[nodiscard]] std::uint64_t size_of(std::uint32_t file) const override {
    return std::filesystem::file_size(result_.checked_path(
        file < facts_.parts ? result_.manifest().parts[file] : TextDocuments::kName));
  }
  [[nodiscard]] std::uint64_t memory_bytes() const override {
    return TextDocuments::memory_bytes(result_, facts_.documents);
  }

  void read(std::uint32_t file, std::uint64_t begin, std::uint64_t end, Reader& reader) override {
    if (!documents_)
      documents_ = std::make_unique<TextDocuments>(result_, facts_.documents, memory_);
    if (file == facts_.parts) return read_documents(begin, end, reader);
    TextPart part(result_, result_.manifest().parts[file]);
    for (FieldReader fields(part, begin, end); fields.offset() < std::min(end, part.size());) {
      reader.start_term(fields.take('\t'));
      if (!read_postings(fields, reader)) part.fail(fields.offset());
    }
  }

 private:
  /// False if the line is malformed.
  bool read_postings(FieldReader& fields, Reader& reader) {
    const PostingSyntax& syntax = syntax_of(postings_);
    for (DocumentNumber document = 0; !fields.ended_line();) {
      const PaddedView text = fields.take(syntax.separator);
      if (text.empty() && !syntax.close.empty()) continue;
      // A name may hold the middle, so the number is found from the right.
      const std::size_t middle = text.rfind(syntax.middle);
      if (middle == PaddedView::npos || middle < syntax.open.size()) return false;
      const auto number = parse_number<std::uint64_t>(text.substr(middle + syntax.middle.size()));
      const PaddedView name = text.substr(0, middle).substr(syntax.open.size());
      const DocumentNumber before = document;
      document = documents_->find(name, document + (postings_ == Postings::counts ? 1 : 0));
      if (!number || document < before) return false;
      if (postings_ != Postings::offsets && *number > kMostWords) refuse_long_document(name);

      const auto position = static_cast<std::uint32_t>(*number - 1);
      Posting posting = {document, postings_ == Postings::counts ? position + 1 : 1};
      if (postings_ == Postings::positions) posting.positions = {&position, 1};
      reader.add_posting(posting,
                         facts_.has_files_as_documents ? 0 : documents_->length_code_of(document));
    }
    return true;
  }

  void read_documents(std::uint64_t begin, std::uint64_t end, Reader& reader) const {
    const DocumentNumber first = documents_->first_from(begin);
    const DocumentNumber after = documents_->first_from(end);
    const bool is_named_by_place = result_.property("id_field").empty();
    std::string unescaped;
    PaddedString name;
    for (DocumentNumber document = first; document < after; ++document) {
      const TextDocuments::Line line = documents_->line(document);
      reader.add_row(document, {name.assign(unescape_name(line.escaped_name, unescaped)),
                                line.length, facts_.has_files_as_documents ? document : kNoSource,
                                0, facts_.has_files_as_documents || is_named_by_place});
    }
    const std::string encoding = result_.property("encoding");
    for (DocumentNumber file = first; facts_.has_files_as_documents && file < after; ++file) {
      const TextDocuments::Line line = documents_->line(file);
      reader.add_source(file, {"", line.size, line.mtime_ns, encoding});
    }
  }

  Result result_;
  Facts facts_;
  Postings postings_;
  std::pmr::memory_resource& memory_;
  std::unique_ptr<TextDocuments> documents_;
};

}  // namespace

std::unique_ptr<Contents> text_contents(const Result& result, std::pmr::memory_resource& memory) {
  return std::make_unique<TextContents>(result, memory);
}

}  // namespace mrmpi::compact
