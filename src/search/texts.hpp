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

  /// Returns the document's text, which the caller must destroy before the next call. Throws if its
  /// file has gone or changed. It is quickest for documents in the order of their numbers.
  compact::DocumentText open(compact::DocumentNumber document);

 private:
  std::unique_ptr<Stream> open_source(const compact::SourceFile& source);
  compact::DocumentText open_record(const compact::SourceFile& source,
                                    const compact::DocumentRow& row);

  compact::Index& index_;
  std::filesystem::path root_;
  /// `sources_` opens files as `encoding_`.
  std::unique_ptr<Reopener> sources_;
  std::string encoding_;
  /// `records_` reads the SourceFile with the number `records_file_`.
  std::unique_ptr<SourceRecords> records_;
  std::uint64_t records_file_ = 0;
};

}  // namespace mrmpi::search
