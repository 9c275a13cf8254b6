#include "compact/contents.hpp"
#include "compact/lengths.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi::compact {

namespace {

/// Mapped pages count as the rank's memory, so they are released after about this much reading.
constexpr std::uint64_t kReleasedBytes = Contents::kMappedBytes / 3;
/// How much of a file the kernel maps when a few bytes of it are read.
constexpr std::uint64_t kFaultBytes = 64 * kKiB;

class CompactContents final : public Contents {
 public:
  CompactContents(const Result& result, bool with_positions, std::uint64_t cache_bytes)
      : index_(result),
        with_positions_(with_positions),
        most_lengths_(std::min(std::bit_floor(cache_bytes / sizeof(float)),
                               std::bit_ceil(index_.facts().documents))) {}

  [[nodiscard]] std::uint64_t size_of(std::uint32_t file) const override {
    return std::filesystem::file_size(
        index_.result().checked_path(table_name(index_.result(), file)));
  }
  [[nodiscard]] std::uint64_t memory_bytes() const override {
    return most_lengths_ * sizeof(float);
  }

  void read(std::uint32_t file, std::uint64_t begin, std::uint64_t end, Reader& reader) override {
    const Table& table = index_.table(file);
    std::uint64_t mapped = kReleasedBytes;
    for (auto entry = table.share(begin, end); entry; entry.advance()) {
      if (mapped >= kReleasedBytes && std::exchange(mapped, 0) > 0) table.file().release();
      file < index_.facts().parts ? read_postings(*entry, reader) : read_documents(*entry, reader);
      mapped += entry->head.size();
      for (std::size_t i = 0; i < entry->body_count; ++i)
        mapped += entry->body(i).unverified.size();
    }
    index_.close();
  }

 private:
  void read_postings(const Entry& entry, Reader& reader) {
    reader.start_term(entry.key);
    for_each_posting(
        index_.chunk_of(entry), index_.facts().layout, with_positions_,
        [&](const Posting& posting) { reader.add_posting(posting, length_of(posting.document)); });
  }

  std::uint8_t length_of(DocumentNumber document) {
    if (index_.facts().has_files_as_documents) return 0;
    if (!lengths_) lengths_.emplace(index_, most_lengths_);
    const float length = lengths_->of(document);
    if (lengths_->reads() - released_at_ >= kReleasedBytes / kFaultBytes) {
      index_.document_table().file().release();
      released_at_ = lengths_->reads();
    }
    return length_code(static_cast<std::uint64_t>(length));
  }

  static void read_documents(const Entry& entry, Reader& reader) {
    if (entry.key.starts_with(kRowsKey)) {
      Rows(entry).for_each([&](auto document, const auto& row) { reader.add_row(document, row); });
    } else if (entry.key.starts_with(kSourceKey)) {
      reader.add_source(number_in_key(entry.key), SourceFile::decode(entry.head));
    } else {
      reader.add_sheet(Sheet::of(entry));
    }
  }

  Index index_;
  bool with_positions_;
  std::uint64_t most_lengths_;
  std::optional<Lengths> lengths_;
  std::uint64_t released_at_ = 0;
};

}  // namespace

std::unique_ptr<Contents> compact_contents(const Result& result, bool with_positions,
                                           std::uint64_t cache_bytes) {
  return std::make_unique<CompactContents>(result, with_positions, cache_bytes);
}

}  // namespace mrmpi::compact
