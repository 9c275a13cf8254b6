#include "mrmpi/search/source_lines.hpp"

#include "mrmpi/base/units.hpp"
#include "mrmpi/input/format.hpp"
#include "mrmpi/text/lines.hpp"

namespace mrmpi::search {

void read_lines(Stream& text, const std::function<bool(const SourceLine&)>& use) {
  constexpr std::size_t kPieceBytes = 64 * kKiB;
  LineSplitter splitter;
  PaddedString buffer;
  std::uint64_t offset = 0;
  std::uint64_t number = 0;
  for (bool is_last = false; !is_last;) {
    const std::size_t kept = buffer.size();
    const std::size_t count = text.read({buffer.resize(kept + kPieceBytes) + kept, kPieceBytes});
    buffer.resize(kept + count);
    is_last = count < kPieceBytes;
    const PaddedView held = buffer.view();
    std::size_t whole = held.size();
    if (!is_last) {
      // A CR at the very end may be half of a CRLF.
      const std::size_t end = held.substr(kept, count - (held.back() == '\r')).find_last_of("\r\n");
      if (end == PaddedView::npos) continue;
      whole = kept + end + 1;
    }
    const std::size_t bom = offset == 0 && held.starts_with(kUtf8Bom) ? kUtf8Bom.size() : 0;
    for (const PaddedView line : splitter.split(held.substr(bom, whole - bom))) {
      if (!use({++number, offset + (line.data() - held.data()), line})) return;
    }
    buffer.assign(std::string(held.substr(whole)));
    offset += whole;
  }
}

}  // namespace mrmpi::search
