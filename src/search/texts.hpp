#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "compact/index.hpp"
#include "compact/stored_text.hpp"
#include "files/reopener.hpp"
#include "search/source_records.hpp"

namespace mrmpi::search {

/// Gives the text of an index's documents: from the index if it has that, or else from the sources.
class Texts {
 public:
  /// `root` is where the sources are; empty for where they were.
  Texts(compact::Index& index, const std::string& root);

  /// Throws if the document's file has gone or changed. The text must be gone before the next call.
  /// It is quickest for documents in the order of their numbers.
  compact::DocumentText open(compact::DocumentNumber document);

 private:
  std::unique_ptr<Stream> open_source(const compact::SourceFile& source);
  compact::DocumentText open_record(const compact::SourceFile& source,
                                    const compact::DocumentRow& row);

  compact::Index& index_;
  std::filesystem::path root_;
  /// For files in this encoding.
  std::unique_ptr<Reopener> sources_;
  std::string encoding_;
  /// Of the file with this number.
  std::unique_ptr<SourceRecords> records_;
  std::uint64_t records_file_ = 0;
};

}  // namespace mrmpi::search
