#pragma once

// The document table has three kinds of entry, each under numbered_key()s: the rows of some
// documents, a source file, and stored text.

#include <string>
#include <vector>

#include "compact/entry.hpp"
#include "compact/layout.hpp"
#include "mrmpi/text_input.hpp"

namespace mrmpi::compact {

inline constexpr char kRowsKey = 'd';
inline constexpr char kSourceKey = 'f';
inline constexpr char kTextKey = 't';

/// No entry of rows spans a multiple of this many documents.
inline constexpr std::size_t kRowsAtOnce = 2048;
inline constexpr std::size_t kNameGroup = 16;
inline constexpr std::size_t kNameBoundBytes = 64;

/// DocumentRow::file for a record from a text index, which doesn't say where its records were.
inline constexpr std::uint64_t kNoSource = std::uint64_t{1} << 48U;

struct DocumentRow {
  PaddedView name;
  /// Its number of terms.
  std::uint64_t length = 0;
  /// The number of its SourceFile, and Text::place.
  std::uint64_t file = 0;
  std::uint64_t place = 0;
  /// Its name starts with its file's, and so counts from the result's "input_root".
  bool is_named_by_file = false;

  /// `file` and `is_named_by_file` as one number, and back.
  [[nodiscard]] std::uint64_t file_facts() const { return 2 * file + (is_named_by_file ? 1 : 0); }
  void set_file_facts(std::uint64_t facts) {
    file = facts / 2;
    is_named_by_file = facts % 2 == 1;
  }
};

/// An input file as the job saw it, with all that it takes to read a document from it again.
struct SourceFile {
  /// The path below the result's "input_root". It is empty for a file that is a document, whose row
  /// has the path as its name.
  std::string name;
  /// As in InputFile.
  std::uint64_t size = 0;
  std::int64_t mtime_ns = 0;
  std::string encoding;
  /// How to read the file's records. These aren't stored for a file that is a document.
  FileForm form = FileForm::text;
  DocumentRules rules{};

  [[nodiscard]] std::string encoded() const;
  static SourceFile decode(PaddedView head);
};

/// Turns the rows of consecutive documents into entries.
class RowsWriter {
 public:
  explicit RowsWriter(EntrySink& table) : table_(table) {}

  /// Throws if the document has over kMostWords.
  void add(DocumentNumber document, const DocumentRow& row);
  /// Call it after the last row.
  void end_entry();

 private:
  [[nodiscard]] PaddedView name(std::size_t i) const;
  void add_names(PaddedView least);

  EntrySink& table_;
  DocumentNumber last_ = 0;
  std::vector<std::uint32_t> lengths_;
  PaddedString names_;
  std::vector<std::size_t> name_starts_ = {0};
  PaddedString places_;
  std::uint64_t file_facts_ = 0;
  std::uint64_t place_ = 0;
  PaddedString body_;
};

/// Throws the Error for a document that has over kMostWords.
[[noreturn]] void refuse_long_document(std::string_view name);

}  // namespace mrmpi::compact
