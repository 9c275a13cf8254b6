#include "text/source_lines.hpp"

#include <fmt/format.h>

#include "files/format.hpp"
#include "files/reopener.hpp"
#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"
#include "text/lines.hpp"

namespace mrmpi {

void read_lines(Stream& text, std::string_view path, const LineUse& use,
                std::uint64_t limit_bytes) {
  constexpr std::size_t kPieceBytes = 64 * kKiB;
  LineSplitter splitter;
  PaddedString buffer;
  std::uint64_t offset = 0;
  std::uint64_t number = 0;
  const auto check_next_line = [&](std::size_t bytes) {
    if (bytes <= limit_bytes) return;
    throw Error(fmt::format("line {} of {} is over {}; break it into shorter lines", number + 1,
                            printable(path), format_size(limit_bytes)));
  };
  for (bool is_last = false; !is_last;) {
    const std::size_t kept = buffer.size();
    const std::size_t count = text.read({buffer.resize(kept + kPieceBytes) + kept, kPieceBytes});
    buffer.resize(kept + count);
    is_last = count < kPieceBytes;
    const PaddedView held = buffer.view();
    const std::size_t bom = offset == 0 && held.starts_with(kUtf8Bom) ? kUtf8Bom.size() : 0;
    const std::size_t whole = is_last ? held.size() : whole_lines(held, kept == 0 ? 0 : kept - 1);
    if (whole == 0 && !is_last) {
      check_next_line(held.size() - bom - (held.back() == '\r' ? 1 : 0));
      continue;
    }
    for (const PaddedView line : splitter.split(held.substr(bom, whole - bom))) {
      check_next_line(line.size());
      if (!use({++number, offset + (line.data() - held.data()), line})) return;
    }
    buffer.assign(std::string(held.substr(whole)));
    offset += whole;
  }
}

void read_lines(const std::string& path, const LineUse& use, std::uint64_t limit_bytes) {
  const std::filesystem::path full = std::filesystem::absolute(path);
  Reopener folder(full.parent_path(), "");
  read_lines(*folder.open(full.filename().native()).text, path, use, limit_bytes);
}

}  // namespace mrmpi
