#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "compact/index.hpp"
#include "compact/stored_text.hpp"
#include "files/reopener.hpp"

namespace mrmpi::search {

/// Gives the text of an index's documents: from the index if it has that, or else from the sources.
class Texts {
 public:
  /// `root` is where the sources are; empty for where they were.
  Texts(compact::Index& index, const std::string& root);

  /// Throws if the document's file has gone or changed. The text must be gone before the next call.
  compact::DocumentText open(compact::DocumentNumber document);

 private:
  std::unique_ptr<Stream> open_source(const compact::SourceFile& source);
  compact::DocumentText open_record(const compact::SourceFile& source, std::uint64_t place);
  /// These fill in `header` as Split::header is.
  PaddedString read_record(const compact::SourceFile& source, std::uint64_t place,
                           PaddedString& header);
  PaddedString read_parquet_row(const compact::SourceFile& source, std::uint64_t row,
                                PaddedString& header);

  compact::Index& index_;
  std::filesystem::path root_;
  /// For files in this encoding.
  std::unique_ptr<Reopener> sources_;
  std::string encoding_;
};

}  // namespace mrmpi::search
