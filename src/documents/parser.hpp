#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mrmpi/text_input.hpp"

namespace mrmpi {

/// What a record holds.
struct Document {
  /// Empty if the document is named by its place.
  PaddedView id;
  /// Its text. No phrase spans two fields.
  std::vector<PaddedView> fields;
  /// What is wrong with the record, as in "it has no tab". If there is no fault and no field, the
  /// record is blank.
  std::string fault;
  /// A warning about a document that is read nonetheless. Its text doesn't name the document, so
  /// that many can share it.
  std::string_view warning;
  /// The record's offset in its file, or a Parquet row's number from 0.
  std::uint64_t place = 0;
};

class DocumentParser {
 public:
  DocumentParser() = default;
  DocumentParser(const DocumentParser&) = delete;
  DocumentParser& operator=(const DocumentParser&) = delete;
  virtual ~DocumentParser() = default;

  /// Takes apart the `record` at `offset` of its file. The result is valid until the next call, and
  /// only while `record` is.
  const Document& parse(PaddedView record, std::uint64_t offset);

 protected:
  /// Fills in a document that is blank.
  virtual void read(PaddedView record, Document& document) = 0;

 private:
  Document document_;
};

/// For the records of a file of this form, or for lines if that is FileForm::text. `header` is
/// Split::header. Throws if it lacks a column that the rules need.
std::unique_ptr<DocumentParser> make_parser(FileForm form, PaddedView header,
                                            const DocumentRules& rules);

}  // namespace mrmpi
