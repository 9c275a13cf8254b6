#include "index/text_mapper.hpp"

namespace mrmpi {

namespace {

/// A batch ends once it has this many terms, or bytes of them.
constexpr std::size_t kBatchTerms = 1U << 16U;
constexpr std::size_t kBatchBytes = kMiB;

/// Whether a record's name is FILE:PLACE.
bool is_place(std::string_view name, std::string_view file, std::uint64_t place) {
  return name.starts_with(file) && name.substr(file.size()) == ':' + std::to_string(place);
}

}  // namespace

TextMapper::TextMapper(Rules rules, const Numbering& numbering)
    : rules_(std::move(rules)), numbering_(numbering), pairs_(rules_.has_positions) {
  terms_.resize(kBatchTerms);
  term_text_.resize(kBatchBytes + kPadding);
  if (rules_.stores_text) sheet_.emplace();
}

void TextMapper::start_split(IndexEmitter& out) {
  const Split& split = out.split();
  pairs_.start(out);
  origin_ = numbering_.of_split(split, out.files());
  // Start a new subkey with each file of records, so that a repeated name can be traced to its
  // file. Where documents are files, start one with each later split, which positions count from.
  if (!split.follows_last || rules_.has_files_as_documents != (split.begin == 0))
    pairs_.break_off();
  sheets_ = 0;
  if (split.begin == 0) add_source(split.file);
  if (!rules_.has_files_as_documents) return;
  ordinal_ = split.file.index;
  if (split.begin == 0) store("", compact::TextStart::document);
}

void TextMapper::add_source(const InputFile& file) {
  compact::SourceFile source = rules_.source;
  if (!rules_.has_files_as_documents) source.name = file.name;
  source.size = file.size;
  source.mtime_ns = file.mtime_ns;
  source.form = file.form;
  pairs_.add_source(numbering_.source_of(origin_.input), source);
}

void TextMapper::map(const Text& text, IndexEmitter& out) {
  auto start =
      rules_.has_files_as_documents ? compact::TextStart::nothing : compact::TextStart::document;
  for (const PaddedView field : text.fields) {
    if (field.empty() && start != compact::TextStart::document) continue;
    store(field, std::exchange(start, compact::TextStart::field));
  }
  add_terms(text, out);
  if (rules_.has_files_as_documents) return;
  end_document(text.document, text.place, /*is_named=*/true, out);
  ++origin_.documents;
  ++ordinal_;
}

void TextMapper::finish_split(IndexEmitter& out) {
  const Split& split = out.split();
  if (!rules_.has_files_as_documents) {
    out.tally(origin_.documents);
  } else {
    if (split.end != UINT64_MAX) out.tally(words_);
    end_document(split.file.name, 0, /*is_named=*/split.begin == 0, out);
    if (split.begin > 0) pairs_.break_off();
  }
  emit_sheet();
  pairs_.finish();
}

void TextMapper::add_terms(const Text& text, IndexEmitter& out) {
  // Stores of bytes could be to any member, so the loop keeps its state in locals.
  Term* term = terms_.data() + term_count_;
  std::uint32_t end = term_count_ == 0 ? 0 : term[-1].end;
  std::uint64_t base = words_ - origin_.words;
  for (const Word& word : text.words) {
    if (term == terms_.data() + kBatchTerms || end + word.text.size() > kBatchBytes) [[unlikely]] {
      term_count_ = static_cast<std::size_t>(term - terms_.data());
      start_batch(text, word, out);
      term = terms_.data();
      end = 0;
      base = words_ - origin_.words;
    }
    copy_padded<32>(word.text, term_text_.data() + end);
    end += static_cast<std::uint32_t>(word.text.size());
    *term++ = {end, static_cast<std::uint32_t>(base + word.position)};
  }
  term_count_ = static_cast<std::size_t>(term - terms_.data());
  words_ += text.words.passed();
  if (words_ > compact::kMostWords) compact::refuse_long_document(text.document);
}

void TextMapper::start_batch(const Text& text, const Word& first, IndexEmitter& out) {
  emit_terms(out);
  if (words_ + first.position > compact::kMostWords) compact::refuse_long_document(text.document);
  origin_.words = static_cast<std::uint32_t>(words_ + first.position);
  term_text_.resize(std::max(kBatchBytes, first.text.size()) + kPadding);
}

void TextMapper::emit_terms(IndexEmitter& out) {
  const std::span terms(terms_.data(), std::exchange(term_count_, 0));
  length_ += terms.size();
  // A file's length isn't known to one split.
  const std::uint8_t length = rules_.has_files_as_documents ? 0 : compact::length_code(length_);
  const std::uint32_t mask = rules_.has_positions ? UINT32_MAX : 0;
  const std::uint64_t base =
      pairs_.prepare(origin_, ordinal_, length, terms.empty() ? 0 : terms.back().position & mask);
  const char* const text = term_text_.data();
  std::uint32_t start = 0;
  for (const Term term : terms) {
    out.emit(PaddedView(text + start, term.end - start), base + (term.position & mask));
    start = term.end;
  }
}

void TextMapper::end_document(PaddedView name, std::uint64_t place, bool is_named,
                              IndexEmitter& out) {
  emit_terms(out);
  if (is_named && rules_.checks_names) pairs_.add_name(name, place);
  origin_.words = 0;
  pairs_.add_row(origin_,
                 {name, length_, numbering_.source_of(origin_.input), place,
                  rules_.has_files_as_documents || is_place(name, out.split().file.name, place)});
  words_ = length_ = 0;
}

void TextMapper::store(std::string_view text, compact::TextStart start) {
  if (!sheet_) return;
  do {
    if (sheet_->empty())
      sheet_origin_ = {origin_.stripe, origin_.input, origin_.split, origin_.documents};
    text = sheet_->add(text, std::exchange(start, compact::TextStart::nothing));
    if (sheet_->is_full()) emit_sheet();
  } while (!text.empty());
}

void TextMapper::emit_sheet() {
  if (!sheet_ || sheet_->empty()) return;
  const std::uint64_t later_documents = sheet_->later_documents();
  pairs_.add_sheet(sheet_origin_, sheets_++, later_documents, sheet_->take());
}

}  // namespace mrmpi
