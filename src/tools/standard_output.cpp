#include "tools/standard_output.hpp"

namespace mrmpi {

namespace {

constexpr const char* kStandardOutput = "standard output";
/// In UTF-8, it starts each control character from U+0080 to U+009F.
constexpr char kControlLead = '\xc2';

void write_fully(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(STDOUT_FILENO, bytes.data(), bytes.size());
    if (count < 0 && errno == EPIPE) throw Error("");  // The reader has all that it wants.
    if (count < 0 && errno != EINTR) fail_on("write", kStandardOutput);
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

/// The size of the control character that `text` starts with, or 0.
std::size_t control_size(std::string_view text) {
  if (text[0] == '\t' || text[0] == '\n' || text.starts_with("\r\n")) return 0;
  if (static_cast<std::uint8_t>(text[0]) < ' ' || text[0] == '\x7f') return 1;
  return text[0] == kControlLead && text.size() > 1 && (text[1] & 0xe0) == 0x80 ? 2 : 0;
}

std::string with_controls_shown(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t size = control_size(text);
    size == 0 ? shown += text[0] : shown += printable(text.substr(0, size));
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return shown;
}

}  // namespace

void StandardOutput::write(std::string_view bytes) {
  if (!shows_controls_) return write_fully(bytes);
  held_ += bytes;
  const std::size_t size =
      held_.size() - (held_.ends_with('\r') || held_.ends_with(kControlLead) ? 1 : 0);
  write_fully(with_controls_shown(std::string_view(held_).substr(0, size)));
  held_.erase(0, size);
}

void StandardOutput::finish() {
  write_fully(with_controls_shown(held_));
  if (close(STDOUT_FILENO) != 0) fail_on("write", kStandardOutput);
}

}  // namespace mrmpi
