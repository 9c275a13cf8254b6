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

/// All that an index holds, be it compact or text, for making another of it. It is read by ranges
/// of its files' bytes. Ranges that tile a file give each thing once, in order.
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

  /// Files are numbered as in Index::OpenTable.
  [[nodiscard]] virtual std::uint64_t size_of(std::uint32_t file) const = 0;
  /// What it holds from the first read() on. Each read() also maps up to kMappedBytes.
  [[nodiscard]] virtual std::uint64_t memory_bytes() const = 0;
  /// No file stays open after it.
  virtual void read(std::uint32_t file, std::uint64_t begin, std::uint64_t end, Reader& reader) = 0;
};

/// Of a compact index. It is slower if `cache_bytes` is less than 4 for each document.
std::unique_ptr<Contents> compact_contents(const Result& result, bool with_positions,
                                           std::uint64_t cache_bytes);

/// Of a text index, whose documents it numbers in the order of their names. It keeps those in
/// `memory`.
std::unique_ptr<Contents> text_contents(const Result& result, std::pmr::memory_resource& memory);

}  // namespace mrmpi::compact
