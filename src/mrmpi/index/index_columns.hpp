#pragma once

#include <cstdint>
#include <string>

#include "mrmpi/index/document_rows.hpp"
#include "mrmpi/index/postings.hpp"

namespace mrmpi {

/// A part of an index as compressed sparse rows. docs/hdf5.md has the layout.
class IndexColumns {
 public:
  static constexpr const char* kTerms = "terms";
  static constexpr const char* kTermStarts = "term_starts";
  static constexpr const char* kDocuments = "documents";
  static constexpr const char* kNames = "names";

  IndexColumns(Columns& part, Postings postings, std::uint64_t memory_bytes)
      : terms_(part.add<std::string>(kTerms)),
        term_starts_(part.add<std::uint64_t>(kTermStarts)),
        numbers_(part.add<std::uint64_t>(std::string(syntax_of(postings).name))),
        documents_{part.add<std::string>(kNames), part.add<std::uint64_t>(kDocuments),
                   memory_bytes} {
    term_starts_.add(0);
  }

  /// Give each document's numbers and then its name, and each term after its documents.
  void add_number(std::uint64_t number) const { numbers_.add(number); }
  void end_document(PaddedView name) {
    documents_.add(name, numbers_.size() - postings_);
    postings_ = numbers_.size();
  }
  void end_term(PaddedView term) const {
    terms_.add(term);
    term_starts_.add(postings_);
  }
  void finish() { documents_.flush(); }

 private:
  Column<std::string> terms_;
  Column<std::uint64_t> term_starts_;
  Column<std::uint64_t> numbers_;
  DocumentRows documents_;
  std::uint64_t postings_ = 0;
};

}  // namespace mrmpi
