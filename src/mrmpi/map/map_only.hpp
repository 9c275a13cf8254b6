#pragma once

#include <cstdint>
#include <vector>

#include "mrmpi/input/position.hpp"
#include "mrmpi/map/map_buffer.hpp"
#include "mrmpi/output/text_buffer.hpp"

namespace mrmpi {

/// A map-only run's text travels as the values of one key for each part. So it is spilled,
/// checkpointed and shared out as any other job's pairs are.
class MapOnlyText final : private Sink {
 public:
  static RecordFormat format();

  /// Part i takes the splits that start between boundaries i and i + 1.
  MapOnlyText(MapBuffer& buffer, std::vector<Position> boundaries);

  void start_split(Position split);
  /// Flush it at the end of each split.
  TextBuffer& text() { return text_; }
  [[nodiscard]] std::uint64_t lines() const { return lines_; }

 private:
  void write(std::string_view bytes) override;
  void finish() override {}

  MapBuffer& buffer_;
  std::vector<Position> boundaries_;
  PaddedString key_;
  TextBuffer text_;
  std::uint64_t lines_ = 0;
};

}  // namespace mrmpi
