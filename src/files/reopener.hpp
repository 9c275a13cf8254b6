#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "files/examiner.hpp"
#include "files/opener.hpp"

// Reading single files without MPI, for tools that look at a finished job.

namespace mrmpi {

struct ReopenedFile {
  /// Its text from offset 0 as jobs count it, so with any BOM as three bytes.
  std::unique_ptr<Stream> text;
  /// As in InputFile.
  std::uint64_t size = 0;
  std::int64_t mtime_ns = 0;
};

/// Opens a job's input files again by name.
class Reopener {
 public:
  /// `root` is FileTable::root() and `encoding` is --encoding.
  Reopener(const std::filesystem::path& root, const std::string& encoding);
  Reopener(const Reopener&) = delete;
  Reopener& operator=(const Reopener&) = delete;

  /// Opens the document `name`, or throws an Error if there is none. Destroy its text before the
  /// next call. Consecutive members of one archive share one listing of it. For a Parquet file,
  /// `form` must be FileForm::parquet.
  ReopenedFile open(std::string_view name, FileForm form = FileForm::text);

 private:
  Entry locate(std::string_view name);

  FileForm form_ = FileForm::text;
  ReadContext context_;
  StandIns no_stand_ins_;
  Examiner examiner_;
  Opener opener_;
  std::string archive_name_;
  std::optional<Members> members_;
};

/// A file's bytes, decompressed if its extension says so and otherwise unchanged.
std::unique_ptr<Stream> open_decompressed(const std::filesystem::path& path);

/// A file's bytes as they are stored.
std::unique_ptr<Stream> open_raw(const std::filesystem::path& path);

}  // namespace mrmpi
