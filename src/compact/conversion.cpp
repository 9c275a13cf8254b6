#include "compact/conversion.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.hpp"
#include "compact/contents.hpp"
#include "compact/postings_writer.hpp"
#include "compact/table_writer.hpp"
#include "compact/text_documents.hpp"
#include "mrmpi/detail/units.hpp"

// A conversion is the index's tables one after another. Then come the offset of each and of the
// last one's end, and a stamp, in 8 bytes each.

namespace mrmpi::compact {

namespace fs = std::filesystem;

namespace {

/// A smaller text index is converted in a moment, each time.
constexpr std::uint64_t kLeastKeptBytes = 4 * kMiB;
/// Converting this much takes some seconds.
constexpr std::uint64_t kLeastAnnouncedBytes = 256 * kMiB;

class Appender final : public ByteSink {
 public:
  explicit Appender(const File& file) : file_(file) {}

  void write(std::string_view bytes) override {
    file_.write_at(std::exchange(size_, size_ + bytes.size()), bytes);
  }
  /// With all that `text` holds.
  std::uint64_t flushed_size() {
    text.flush();
    return size_;
  }

  TextBuffer text{*this, 64 * kKiB};

 private:
  const File& file_;
  std::uint64_t size_ = 0;
};

class Converter final : public Contents::Reader {
 public:
  Converter(EntrySink& table, Layout layout)
      : table_(table), postings_(table, layout), rows_(table) {}

  void start_term(PaddedView term) override {
    postings_.end_chunk();
    postings_.start_term(term);
  }
  void add_posting(const Posting& posting, std::uint8_t length) override {
    if (posting.positions.empty()) postings_.add_count(posting.document, length, posting.count);
    for (const std::uint32_t position : posting.positions)
      postings_.add_position(posting.document, length, position);
  }
  void add_row(DocumentNumber document, const DocumentRow& row) override {
    rows_.add(document, row);
  }
  void add_source(std::uint64_t file, SourceFile source) override {
    rows_.end_entry();
    table_.end_entry(numbered_key(kSourceKey, file), source.encoded());
  }
  void add_sheet(const Sheet& sheet) override { sheet.write(table_); }
  void finish() {
    postings_.end_chunk();
    rows_.end_entry();
  }

 private:
  EntrySink& table_;
  PostingsWriter postings_;
  RowsWriter rows_;
};

void convert(const Result& result, std::uint64_t stamp, const File& to, const fs::path& scratch) {
  const Facts facts(result);
  ScratchMemory memory(scratch);
  const std::unique_ptr<Contents> contents = text_contents(result, memory);
  const File list_file = File::create_unnamed(scratch);
  Appender out(to);
  PaddedString ending;
  for (std::uint32_t number = 0; number <= facts.parts; ++number) {
    const std::uint64_t start = out.flushed_size();
    append_fixed(ending, start);
    list_file.resize(0);
    Appender list(list_file);
    TableWriter table(out.text, list.text);
    Converter converter(table, facts.layout);
    contents->read(number, 0, UINT64_MAX, converter);
    converter.finish();
    list.text.flush();
    complete_table(list_file, out.flushed_size() - start, out.text, [] {});
  }
  append_fixed(ending, out.flushed_size());
  append_fixed(ending, stamp);
  out.write(ending.view());
}

/// Null unless the file is a whole conversion with this stamp.
Index::OpenTable tables_in(const File& file, std::uint32_t parts, std::uint64_t stamp) {
  const auto mapping = std::make_shared<const Mapping>(file);
  const std::string_view bytes = mapping->bytes();
  const std::size_t ending_bytes = 8 * (parts + 3);
  if (bytes.size() < ending_bytes || load<std::uint64_t>(bytes.end() - 8) != stamp) return nullptr;
  return [=](std::uint32_t number) {
    const auto [begin, end] =
        load<std::array<std::uint64_t, 2>>(bytes.end() - ending_bytes + 8 * number);
    if (begin > end || end > bytes.size())
      fail_damaged_result(mapping->path(), "its offsets are wrong");
    return std::make_unique<Table>(mapping, bytes.substr(begin, end - begin));
  };
}

/// Sums up a text index's files.
struct TextFiles {
  explicit TextFiles(const Result& result) {
    Names names = result.manifest().parts;
    names.insert(names.end(), {TextDocuments::kName, Manifest::kName});
    stamp = hash_file(result.folder() / Manifest::kName) + Footer::kVersion;
    for (const std::string& name : names) {
      const fs::path path =
          name == names.back() ? result.folder() / name : result.checked_path(name);
      struct stat status {};
      if (stat(path.c_str(), &status) != 0) fail_on("read", path.native());
      bytes += static_cast<std::uint64_t>(status.st_size);
      are_public = are_public && (status.st_mode & S_IROTH) != 0;
      stamp =
          hash_bytes(fmt::format("{}.{}", status.st_mtim.tv_sec, status.st_mtim.tv_nsec), stamp);
    }
  }

  std::uint64_t bytes = 0;
  bool are_public = true;
  /// It changes when they do.
  std::uint64_t stamp = 0;
};

/// Searches that convert at once may take each other's drafts. A draft has its stamp only once it
/// is whole, so that does no harm.
File convert_and_keep(const Result& result, const TextFiles& text, const fs::path& scratch) {
  const fs::path draft = result.folder() / kConvertedDraft;
  unlink(draft.c_str());
  File file(draft, O_RDWR | O_CREAT | O_EXCL, text.are_public ? 0666 : 0600);
  try {
    convert(result, text.stamp, file, scratch);
    if (fsync(file.descriptor()) != 0) fail_on("write", file.path());
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
  const fs::path kept = result.folder() / kConvertedFile;
  std::ignore = rename(draft.c_str(), kept.c_str());
  return file;
}

Index::OpenTable converted_tables(const Result& result, const fs::path& scratch) {
  const std::uint32_t parts = Facts(result).parts;
  const TextFiles text(result);
  const fs::path kept = result.folder() / kConvertedFile;
  if (access(kept.c_str(), R_OK) == 0) {
    if (Index::OpenTable tables = tables_in(File::open(kept), parts, text.stamp)) return tables;
  }
  const bool keeps = text.bytes >= kLeastKeptBytes && access(kept.parent_path().c_str(), W_OK) == 0;
  if (text.bytes >= kLeastAnnouncedBytes) {
    tell_user(fmt::format(
        "converting {} of text postings {}; `mpirun mrmpi index {} NEW` does that on many ranks",
        format_size(text.bytes), keeps ? "once" : "for this search alone, as they are read-only",
        printable(result.folder().native())));
  }
  if (keeps) return tables_in(convert_and_keep(result, text, scratch), parts, text.stamp);
  const File file = File::create_unnamed(scratch);
  convert(result, text.stamp, file, scratch);
  return tables_in(file, parts, text.stamp);
}

}  // namespace

std::unique_ptr<Index> open_index(const fs::path& folder, const fs::path& scratch) {
  Result result(folder);
  Index::OpenTable tables;
  if (!is_compact(result.manifest())) tables = converted_tables(result, scratch);
  return std::make_unique<Index>(std::move(result), std::move(tables));
}

}  // namespace mrmpi::compact
