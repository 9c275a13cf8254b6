#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "files/opener.hpp"
#include "sources/file_table.hpp"

namespace mrmpi {

/// Holds a stretch of one input file's text, which moves forward through it.
class TextCursor {
 public:
  /// It holds up to `capacity` bytes, whose pages cost nothing until they are used. `poll` is
  /// called often during long reads and skips, and may throw.
  TextCursor(const FileTable& files, std::size_t capacity, std::function<void()> poll);

  /// Starts the stretch at `offset` of `file`. If the file isn't cuttable, going forward decodes
  /// all the text in between, and going back decodes it again from its start.
  void seek(std::uint32_t file, std::uint64_t offset);
  /// Adds up to `count` bytes. False if there is no more text, or no more room.
  bool fill(std::uint64_t count);
  /// Takes bytes off the stretch's start.
  void drop(std::size_t count);

  [[nodiscard]] PaddedView view() const { return {buffer_.get(), filled_}; }
  /// Where the stretch starts and ends in the text.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  [[nodiscard]] std::uint64_t end() const { return offset_ + filled_; }
  /// Whether the text is known to end where the stretch does.
  [[nodiscard]] bool has_ended() const { return !text_; }
  /// Whether the text has no byte at `offset`, which is near the stretch.
  bool ends_by(std::uint64_t offset);
  [[nodiscard]] bool is_in(std::uint32_t file) const { return file_ == file; }

  /// Throws if the file has changed since it was listed.
  void check_unchanged() const;
  [[nodiscard]] std::string path() const { return opener_.path_of(files_[file_.value()].name); }
  [[nodiscard]] const FileTable& files() const { return files_; }
  /// Stored bytes read so far, over all files.
  [[nodiscard]] std::uint64_t bytes_read() const { return context_.bytes_read; }

 private:
  const FileTable& files_;
  ReadContext context_;
  Opener opener_;
  std::size_t capacity_;
  std::unique_ptr<char[]> buffer_;  // NOLINT(*-avoid-c-arrays): a vector would touch every page

  std::optional<std::uint32_t> file_;
  /// Null once the text has ended.
  std::unique_ptr<Stream> text_;
  std::uint64_t offset_ = 0;
  std::size_t filled_ = 0;
};

/// Throws for a `noun`, such as a line, at the start of `text` that is over `limit_bytes`, which
/// --memory can raise up to `highest_bytes`.
[[noreturn]] void refuse_long_record(const TextCursor& text, std::string_view noun,
                                     std::uint64_t limit_bytes, std::uint64_t highest_bytes);

}  // namespace mrmpi
