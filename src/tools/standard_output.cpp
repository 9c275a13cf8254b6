#include "tools/standard_output.hpp"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "base/utf8.hpp"

namespace mrmpi {

namespace {

constexpr const char* kStandardOutput = "standard output";

void write_fully(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(STDOUT_FILENO, bytes.data(), bytes.size());
    if (count < 0 && errno == EPIPE) throw Error("");  // The reader has all that it wants.
    if (count < 0 && errno != EINTR) fail_on("write", kStandardOutput);
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

/// Prints the characters of `text` that start before `end`, and returns their size. A stray byte
/// counts as it does in Latin-1.
std::size_t write_showing_controls(std::string_view text, std::size_t end) {
  std::string shown;
  std::size_t at = 0;
  while (at < end) {
    const std::size_t start = at;
    UChar32 code = take_character(text, at);
    if (code < 0) {
      code = static_cast<std::uint8_t>(text[start]);
      at = start + 1;
    }
    const std::string_view character = text.substr(start, at - start);
    const bool is_layout = code == '\t' || code == '\n' || text.substr(start).starts_with("\r\n");
    is_layout || u_charType(code) != U_CONTROL_CHAR ? shown += character
                                                    : shown += printable(character);
  }
  write_fully(shown);
  return at;
}

}  // namespace

void StandardOutput::write(std::string_view bytes) {
  if (!shows_controls_) return write_fully(bytes);
  held_ += bytes;
  held_.erase(0, write_showing_controls(
                     held_, held_.size() - std::min<std::size_t>(held_.size(), U8_MAX_LENGTH)));
}

void StandardOutput::finish() {
  write_showing_controls(held_, held_.size());
  if (close(STDOUT_FILENO) != 0) fail_on("write", kStandardOutput);
}

}  // namespace mrmpi
