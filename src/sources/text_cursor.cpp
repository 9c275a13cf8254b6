#include "sources/text_cursor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

TextCursor::TextCursor(const FileTable& files, std::size_t capacity, std::function<void()> poll)
    : files_(files),
      context_{.poll = std::move(poll), .decoder_limit_bytes = files.facts().decoder_bytes},
      opener_(files.root(), files.facts().encoding, files.facts().stand_ins, context_),
      capacity_(capacity),
      // NOLINTNEXTLINE(*-avoid-c-arrays)
      buffer_(std::make_unique_for_overwrite<char[]>(capacity + kPadding)) {}

void TextCursor::seek(std::uint32_t file, std::uint64_t offset) {
  if (file_ != file || offset < offset_) {
    text_.reset();
    file_ = file;
    offset_ = filled_ = 0;
    const Entry& entry = files_.entry(file);
    if (entry.size > 0) text_ = opener_.open_text(entry, files_[file].name);
  }
  if (text_ && offset > end()) text_->skip(offset - end());
  drop(std::min(offset - offset_, filled_));
  offset_ = offset;
}

bool TextCursor::fill(std::uint64_t count) {
  const std::size_t wanted = std::min(count, capacity_ - filled_);
  if (!text_ || wanted == 0) return false;
  const std::size_t read = text_->read({&buffer_[filled_], wanted});
  filled_ += read;
  if (read < wanted) text_.reset();
  return read > 0;
}

void TextCursor::drop(std::size_t count) {
  if (count == 0) return;
  std::memmove(buffer_.get(), &buffer_[count], filled_ - count);
  offset_ += count;
  filled_ -= count;
}

bool TextCursor::ends_by(std::uint64_t offset) {
  if (end() <= offset) fill(std::min(offset - end(), capacity_) + 1);
  return has_ended() && end() <= offset;
}

void TextCursor::check_unchanged() const {
  if (const Entry& entry = files_.entry(file_.value()); entry.size > 0)
    opener_.check_unchanged(entry);
}

void refuse_long_record(const TextCursor& text, std::string_view noun, std::uint64_t limit_bytes,
                        std::uint64_t highest_bytes) {
  throw Error(fmt::format("{}: the {} at offset {} is longer than the limit of {}; {}",
                          printable(text.path()), noun, text.offset(), format_size(limit_bytes),
                          limit_bytes < highest_bytes
                              ? "a larger --memory raises the limit"
                              : "split it, or leave the file out with --exclude"));
}

}  // namespace mrmpi
