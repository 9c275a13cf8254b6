#pragma once

#include <functional>
#include <memory>

#include "compact/documents_writer.hpp"
#include "documents/framer.hpp"
#include "documents/parquet.hpp"
#include "files/stream.hpp"

namespace mrmpi::search {

/// Reads documents again from one source file, by their places. While those rise, it passes over
/// the file once.
class SourceRecords {
 public:
  /// Opens the file's text from its start. The stream from the last call is destroyed first.
  using Open = std::function<std::unique_ptr<Stream>()>;

  SourceRecords(const compact::SourceFile& source, const std::string& path, Open open);

  /// Returns the document at `place`, valid until the next call. It has no fields if none starts
  /// there.
  const Document& read(std::uint64_t place);

 private:
  /// Makes `text_` start at this offset of the file. Going back opens the file again.
  void seek(std::uint64_t offset);
  /// Reads until `text_` has `size` bytes. Returns false if the file ends first.
  bool fill(std::size_t size);
  PaddedView record_at(std::uint64_t place);

  FileForm form_;
  Open open_;
  std::unique_ptr<Stream> stream_;
  PaddedString text_;
  std::uint64_t offset_ = 0;

  std::unique_ptr<Framer> framer_;
  std::unique_ptr<ParquetFile> parquet_;
  PaddedString row_;
  std::unique_ptr<DocumentParser> parser_;
};

}  // namespace mrmpi::search
