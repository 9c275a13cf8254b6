#include "compact/derived.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/appender.hpp"
#include "base/hash.hpp"
#include "compact/table_writer.hpp"
#include "compact/text_documents.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi::compact {

namespace fs = std::filesystem;

namespace {

/// The tables of a smaller result aren't kept, as making them again takes only a moment.
constexpr std::uint64_t kLeastKeptBytes = 2 * kMiB;
/// From this size on, making the tables takes seconds, so the user is told.
constexpr std::uint64_t kLeastNoticedBytes = 256 * kMiB;

/// Sums up the files that a result's tables are made from.
struct Originals {
  explicit Originals(const Result& result) {
    add(result.folder() / Manifest::kName);
    for (const auto& [name, size] : result.manifest().files) {
      if (name.starts_with("part-") || name.starts_with(TextDocuments::kName))
        add(result.checked_path(name));
    }
    stamp = hash_bytes(MRMPI_VERSION, stamp + hash_file(result.folder() / Manifest::kName));
  }

  void add(const fs::path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) fail_on("read", path.native());
    bytes += static_cast<std::uint64_t>(status.st_size);
    are_public = are_public && (status.st_mode & S_IROTH) != 0;
    stamp = hash_bytes(fmt::format("{}.{}", status.st_mtim.tv_sec, status.st_mtim.tv_nsec), stamp);
  }

  std::uint64_t bytes = 0;
  bool are_public = true;
  /// A hash that changes when one of the files does, or the program's version.
  std::uint64_t stamp = 0;
};

File scratch_file(const Originals& originals, const fs::path& scratch) {
  return originals.bytes < kLeastKeptBytes ? File::create_in_memory()
                                           : File::create_unnamed(scratch);
}

void derive(const Derivation& derivation, const Originals& originals, const File& to,
            const fs::path& scratch) {
  const File list_file = scratch_file(originals, scratch);
  Appender out(to);
  PaddedString ending;
  for (std::uint32_t number = 0; number < derivation.tables; ++number) {
    const std::uint64_t start = out.flushed_size();
    append_fixed(ending, start);
    list_file.resize(0);
    Appender list(list_file);
    TableWriter table(out.text, list.text);
    derivation.write(number, table);
    list.text.flush();
    complete_table(list_file, out.flushed_size() - start, out.text, [] {});
  }
  append_fixed(ending, out.flushed_size());
  append_fixed(ending, originals.stamp);
  out.write(ending.view());
}

/// Returns the opener of the tables in `file`, or null unless the file is whole and has this stamp.
Index::OpenTable tables_in(const File& file, std::uint32_t tables, std::uint64_t stamp) {
  const auto mapping = std::make_shared<const Mapping>(file);
  const std::string_view bytes = mapping->bytes();
  const std::size_t ending_bytes = 8 * (tables + 2);
  if (bytes.size() < ending_bytes || load<std::uint64_t>(bytes.end() - 8) != stamp) return nullptr;
  return [=](std::uint32_t number) {
    const auto [begin, end] =
        load<std::array<std::uint64_t, 2>>(bytes.end() - ending_bytes + 8 * number);
    if (begin > end || end > bytes.size())
      fail_damaged_result(mapping->path(), "its offsets are wrong");
    return std::make_unique<Table>(mapping, bytes.substr(begin, end - begin));
  };
}

/// Writes the tables to a draft, renames that to `path`, and returns the file; or nothing on
/// failure, as on a full disk. Searches that run at once may remove or rename each other's drafts.
/// That does no harm, as a draft gets its stamp last.
std::optional<File> derive_and_keep(const Derivation& derivation, const Originals& originals,
                                    const fs::path& path, const fs::path& scratch) {
  const std::string draft = path.native() + kDraftExtension;
  unlink(draft.c_str());
  try {
    File file(draft, O_RDWR | O_CREAT | O_EXCL, originals.are_public ? 0666 : 0600);
    derive(derivation, originals, file, scratch);
    if (fsync(file.descriptor()) != 0) fail_on("write", file.path());
    std::ignore = rename(draft.c_str(), path.c_str());
    return file;
  } catch (const Error&) {
    unlink(draft.c_str());
    return std::nullopt;
  }
}

}  // namespace

Index::OpenTable derived_tables(const Result& result, const Derivation& derivation,
                                const fs::path& scratch) {
  const Originals originals(result);
  const auto open = [&](const File& file) {
    return tables_in(file, derivation.tables, originals.stamp);
  };
  const fs::path path = result.folder() / derivation.name;
  if (access(path.c_str(), R_OK) == 0) {
    if (Index::OpenTable tables = open(File::open(path))) return tables;
  }
  const bool keeps =
      originals.bytes >= kLeastKeptBytes && access(path.parent_path().c_str(), W_OK) == 0;
  if (originals.bytes >= kLeastNoticedBytes) {
    tell_user(fmt::format("{}, {}",
                          keeps ? "this once" : "on each search, as the index is read-only",
                          derivation.notice));
  }
  if (const auto kept =
          keeps ? derive_and_keep(derivation, originals, path, scratch) : std::nullopt)
    return open(*kept);
  const File file = scratch_file(originals, scratch);
  derive(derivation, originals, file, scratch);
  return open(file);
}

}  // namespace mrmpi::compact
