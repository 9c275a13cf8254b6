#pragma once

#include <memory_resource>
#include <vector>

#include "compact/documents_writer.hpp"
#include "result/result.hpp"

namespace mrmpi::compact {

/// A text index's _meta/documents, which gives each name a number.
class TextDocuments {
 public:
  static constexpr const char* kName = "_meta/documents";

  /// Reads it all. Throws unless it has `count` lines.
  TextDocuments(const Result& result, DocumentNumber count, std::pmr::memory_resource& memory);
  static std::uint64_t memory_bytes(const Result& result, DocumentNumber count);

  /// Returns the document with this name, or throws if there is none. It is quicker if that is
  /// `likely`.
  [[nodiscard]] DocumentNumber find(std::string_view escaped_name, DocumentNumber likely) const;
  [[nodiscard]] std::uint8_t length_code_of(DocumentNumber document) const {
    return length_codes_[document];
  }
  /// The first document whose line starts at `offset` or later.
  [[nodiscard]] DocumentNumber first_from(std::uint64_t offset) const;

  struct Line {
    std::string_view escaped_name;
    std::uint64_t length = 0;
    /// As in InputFile, where documents are files.
    std::uint64_t size = 0;
    std::int64_t mtime_ns = 0;
  };
  [[nodiscard]] Line line(DocumentNumber document) const;

 private:
  [[nodiscard]] bool has_name(DocumentNumber document, std::string_view escaped_name) const;
  [[nodiscard]] std::size_t home_of(std::string_view escaped_name) const;

  std::string path_;
  std::pmr::string text_;
  /// The offset of each line in `text_`, and then the size of that.
  std::pmr::vector<std::uint64_t> starts_;
  std::pmr::vector<std::uint8_t> length_codes_;
  /// A hash table with linear probing: each slot is a document's number plus one, or 0.
  std::pmr::vector<std::uint64_t> slots_;
};

}  // namespace mrmpi::compact
