#pragma once

// The forms that a part of an index can take. For each term, the job calls start_term(),
// add_document() for each document, and finish_term(). add_document() calls `numbers(add)`, which
// calls add(batch, base) one or more times. Each posting's number is `base` plus one from the
// batch.

#include "index/document_key.hpp"
#include "index/document_rows.hpp"
#include "result/posting_writer.hpp"

namespace mrmpi {

/// A line of text for each term.
template <Postings kPostings>
class PostingLines {
 public:
  explicit PostingLines(Output& out) : out_(out) {}

  void start_term(PaddedView term) {
    is_first_ = !out_.key_began_earlier();
    if (is_first_) out_.text() << term << '\t';
  }
  template <class Numbers>
  void add_document(DocumentKeys& keys, PaddedView subkey, Numbers numbers) {
    const PostingWriter<kPostings> writer(out_.text(), keys.escaped_name(subkey));
    numbers([&](auto batch, std::uint64_t base) {
      writer.write_all(batch, base, std::exchange(is_first_, false));
    });
  }
  void finish_term() {
    if (!out_.key_ends_later()) out_.end_line();
  }

 private:
  Output& out_;
  bool is_first_ = true;
};

/// Compressed sparse rows, in a part that has columns. docs/hdf5.md has the layout.
class PostingColumns {
 public:
  PostingColumns(Output& out, Postings postings, std::uint64_t memory_bytes)
      : out_(out),
        terms_(out.columns()->add<std::string>(kTermsColumn)),
        term_starts_(out.columns()->add<std::uint64_t>(kTermStartsColumn)),
        numbers_(out.columns()->add<std::uint64_t>(std::string(syntax_of(postings).name))),
        documents_{out.columns()->add<std::string>(kNamesColumn),
                   out.columns()->add<std::uint64_t>(kDocumentsColumn), memory_bytes} {
    term_starts_.add(0);
  }

  void start_term(PaddedView term) const { terms_.add(term); }
  template <class Numbers>
  void add_document(DocumentKeys& keys, PaddedView subkey, Numbers numbers) {
    numbers([&](auto batch, std::uint64_t base) {
      while (!batch.empty()) numbers_.add(base + batch.take());
    });
    documents_.add(keys.name(subkey), numbers_.size() - std::exchange(postings_, numbers_.size()));
  }
  void finish_term() const {
    term_starts_.add(postings_);
    out_.count_record();
  }
  void finish_part() { documents_.flush(); }

 private:
  Output& out_;
  Column<std::string> terms_;
  Column<std::uint64_t> term_starts_;
  Column<std::uint64_t> numbers_;
  DocumentRows documents_;
  std::uint64_t postings_ = 0;
};

}  // namespace mrmpi
