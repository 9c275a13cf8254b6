#pragma once

#include "mrmpi/detail/kept.hpp"
#include "sources/kept.hpp"

namespace mrmpi {

/// Reads the pairs of consecutive chunks.
class ChunkCursor final : public KeptCursor {
 public:
  /// A block with a pair of over `most_bytes` is refused. `poll` is called often.
  ChunkCursor(const ChunkAccess& access, std::uint64_t most_bytes, std::function<void()> poll)
      : access_(access), most_bytes_(most_bytes), poll_(std::move(poll)) {}

  /// Goes to the first pair of the chunks from `begin` up to `end`. The cursor is done() at the
  /// first key that isn't below `limit`, whose bytes the caller must keep alive.
  void open(std::size_t begin, std::size_t end, std::optional<std::string_view> limit = {});
  /// Goes on from where it was done, with a later end and limit.
  void extend(std::size_t end, std::optional<std::string_view> limit);

 private:
  bool refill() override;

  const ChunkAccess& access_;
  std::uint64_t most_bytes_;
  std::function<void()> poll_;
  std::size_t next_chunk_ = 0;
  std::size_t end_chunk_ = 0;
  /// What is left of the present chunk.
  Segment rest_;
  PaddedString block_;
};

}  // namespace mrmpi
