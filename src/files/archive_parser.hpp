#pragma once

#include <archive.h>

#include <array>
#include <exception>
#include <memory>
#include <string>

#include "files/stream.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

/// libarchive, fed from a Stream. Once a call has thrown, every later one throws the same.
class ArchiveParser {
 public:
  /// A .Z file is an archive of one member.
  enum class Kind : std::uint8_t { tar, lzw };

  ArchiveParser(Stream& source, Kind kind, std::string_view path);

  /// Moves to the next member and returns its header, or null at the end of the archive.
  archive_entry* next();
  /// Like Stream::read, for the member that next() gave.
  std::size_t read_member(std::span<char> into);
  /// Right after next(), this is where the member's data starts.
  [[nodiscard]] std::uint64_t position() const;

 private:
  static la_ssize_t on_read(archive* parser, void* self, const void** bytes);
  static la_int64_t on_skip(archive* parser, void* self, la_int64_t count);
  /// Exceptions can't pass through libarchive, so they wait here for check().
  template <class Work>
  la_ssize_t guarded(const Work& work);
  void check(int status);

  Stream& source_;
  Kind kind_;
  std::string path_;
  std::exception_ptr failure_;
  std::array<char, 16 * kKiB> buffer_{};
  std::unique_ptr<archive, int (*)(archive*)> parser_{archive_read_new(), archive_read_free};
};

/// The text of a .Z file. The format has no checksum and no end mark.
std::unique_ptr<Stream> decompress_lzw(std::unique_ptr<Stream> source, std::string_view path);

}  // namespace mrmpi
