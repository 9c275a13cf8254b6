#pragma once

// With --store, the document table has the documents' text, in compressed sheets of up to 64 KiB. A
// sheet may hold many documents, and a document may take many sheets.

#include <memory>
#include <optional>
#include <vector>

#include "compact/layout.hpp"
#include "compact/table.hpp"
#include "files/stream.hpp"

struct ZSTD_CCtx_s;

namespace mrmpi::compact {

/// Whether a stretch of a sheet's text continues the one before, or starts a field or a document.
enum class TextStart : std::uint8_t { nothing, field, document };

/// Fills one sheet at a time. Its bytes don't depend on how the text was divided among calls.
class SheetWriter {
 public:
  SheetWriter();

  /// Adds as much of `text` as fits, and returns the rest. The sheet must not be full.
  std::string_view add(std::string_view text, TextStart start);
  [[nodiscard]] bool empty() const { return stretches_.empty(); }
  [[nodiscard]] bool is_full() const;
  /// How many documents follow the sheet's first.
  [[nodiscard]] std::uint64_t later_documents() const { return later_documents_; }
  /// Returns the body, valid until the next call, and starts a new sheet.
  std::string_view take();

 private:
  std::vector<std::uint64_t> stretches_;
  std::string text_;
  std::uint64_t later_documents_ = 0;
  std::string body_;
  std::shared_ptr<ZSTD_CCtx_s> compressor_;
};

/// The documents that a sheet has text of, and its body.
struct Sheet {
  DocumentNumber first = 0;
  DocumentNumber last = 0;
  Body body;

  static Sheet of(const Entry& entry);
  void write(EntrySink& table) const;
};

/// A document's text, with a line feed between two fields.
struct DocumentText {
  std::unique_ptr<Stream> text;
  /// The offsets at which fields after the first start. The list may grow as `text` is read, but
  /// has each offset before `text` returns the byte there.
  std::shared_ptr<std::vector<std::uint64_t>> field_starts =
      std::make_shared<std::vector<std::uint64_t>>();
};

/// Nothing if the document table lacks the text. The table must outlive the result.
std::optional<DocumentText> read_stored_text(const Table& table, DocumentNumber document);

}  // namespace mrmpi::compact
