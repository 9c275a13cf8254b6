#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "files/entry.hpp"
#include "files/stand_ins.hpp"
#include "files/stream.hpp"
#include "files/tar_cursor.hpp"

namespace mrmpi {

/// Turns entries into streams. A stream must be gone before the next one is opened.
class Opener {
 public:
  /// `encoding` is ICU's name for Charset::named.
  Opener(std::string root, std::string encoding, const StandIns& stand_ins, ReadContext& context);
  Opener(const Opener&) = delete;
  Opener& operator=(const Opener&) = delete;

  /// The file on disk that has the entry's bytes: its own, its archive, or a pipe's spool.
  std::shared_ptr<const File> open_file(const Entry& entry, std::string_view name);
  /// The document's bytes, taken out of its archive if it has one.
  std::unique_ptr<Stream> open_bytes(const Entry& entry, std::string_view name);
  /// An examined document's text: decompressed, and as UTF-8 unless it is read unchanged.
  std::unique_ptr<Stream> open_text(const Entry& entry, std::string_view name);
  /// Throws if the file last opened has changed since `entry` was made from it. Growth at its end
  /// is allowed, unless it is an archive. open_bytes() and open_text() check this too.
  void check_unchanged(const Entry& entry) const;
  /// Closes the last file, which is otherwise kept for its other members.
  void close();

  /// The absolute path that a name stands for.
  [[nodiscard]] std::string path_of(std::string_view name) const;

 private:
  std::string root_;
  std::string encoding_;
  const StandIns& stand_ins_;
  ReadContext& context_;
  std::string disk_name_;
  std::shared_ptr<const File> file_;
  std::optional<TarCursor> tar_;
};

/// An entry for a whole file, with its size, time and version. Throws unless it is a regular file.
Entry entry_for(const File& file);

/// Throws the Error for a pipe, socket or device.
[[noreturn]] void refuse_special_file(std::string_view path);

/// Opens for reading, and doesn't wait if `path` is a pipe.
std::shared_ptr<const File> open_input(const std::string& path);

}  // namespace mrmpi
