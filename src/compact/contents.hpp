#pragma once

#include <functional>
#include <memory>
#include <memory_resource>

#include "compact/documents_writer.hpp"
#include "compact/facts.hpp"
#include "compact/postings.hpp"
#include "compact/stored_text.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi::compact {

/// Reads all that an index holds, be it compact or text, to make another index from it. It is read
/// by ranges of its files' bytes. Ranges that tile a file give each item once, in order.
class Contents {
 public:
  class Reader {
   public:
    /// A term may be started again, for later documents.
    virtual void start_term(PaddedView term) = 0;
    /// `length` is the document's length_code(), or 0 where documents are files.
    virtual void add_posting(const Posting& posting, std::uint8_t length) = 0;
    virtual void add_row(DocumentNumber document, const DocumentRow& row) = 0;
    virtual void add_source(std::uint64_t file, SourceFile source) = 0;
    virtual void add_sheet(const Sheet& sheet) = 0;

   protected:
    ~Reader() = default;
  };

  static constexpr std::uint64_t kMappedBytes = 3 * kMiB;

  virtual ~Contents() = default;

  /// The size of a file in bytes. The parts are numbered first, and then the document table.
  [[nodiscard]] virtual std::uint64_t size_of(std::uint32_t file) const = 0;
  /// The memory that it holds from the first read() on. Each read() also maps up to kMappedBytes.
  [[nodiscard]] virtual std::uint64_t memory_bytes() const = 0;
  /// Passes the items in a range of a file's bytes to `reader`, and leaves no file open.
  virtual void read(std::uint32_t file, std::uint64_t begin, std::uint64_t end, Reader& reader) = 0;
};

/// Opens a compact index. Reading is slower if `cache_bytes` is less than 4 for each document.
std::unique_ptr<Contents> compact_contents(const Result& result, bool with_positions,
                                           std::uint64_t cache_bytes);

/// Opens a text index, and numbers its documents in the order of their names. The names are kept in
/// `memory`, which must outlive the result.
std::unique_ptr<Contents> text_contents(const Result& result, std::pmr::memory_resource& memory);

}  // namespace mrmpi::compact
