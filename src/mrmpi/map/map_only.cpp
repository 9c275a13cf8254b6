#include "mrmpi/map/map_only.hpp"

#include <algorithm>

#include "mrmpi/base/archive.hpp"
#include "mrmpi/base/units.hpp"
#include "mrmpi/text/lines.hpp"

namespace mrmpi {

RecordFormat MapOnlyText::format() {
  RecordFormat format;
  format.partitioner = [](PaddedView key, std::uint32_t /*parts*/) {
    return unpack<std::uint32_t>(key);
  };
  return format;
}

MapOnlyText::MapOnlyText(MapBuffer& buffer, std::vector<Position> boundaries)
    : buffer_(buffer), boundaries_(std::move(boundaries)), text_(*this, 8 * kKiB) {}

void MapOnlyText::start_split(Position split) {
  const auto after = std::upper_bound(boundaries_.begin(), boundaries_.end(), split);
  pack_into(key_, static_cast<std::uint32_t>(after - boundaries_.begin() - 1));
}

void MapOnlyText::write(std::string_view bytes) {
  if (bytes.empty()) return;
  buffer_.add(key_.view(), bytes);
  lines_ += count_line_feeds({bytes.data(), bytes.size()});  // a TextBuffer's bytes are padded
}

}  // namespace mrmpi
