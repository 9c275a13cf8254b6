#include "compact/lengths.hpp"

namespace mrmpi::compact {

namespace {
constexpr std::uint64_t kNoStretch = UINT64_MAX;
}

Lengths::Lengths(Index& index, std::uint64_t most)
    : index_(index),
      mask_(std::bit_ceil(std::max(std::min(index.facts().documents, most), kRowsAtOnce)) - 1),
      memory_((mask_ + 1) * sizeof(float)),
      held_((mask_ + 1) / kRowsAtOnce, kNoStretch),
      missing_((index.facts().documents + kRowsAtOnce - 1) / kRowsAtOnce) {}

void Lengths::read(std::uint64_t stretch) {
  ++reads_;
  for (const Rows& rows : index_.documents().rows_from(stretch * kRowsAtOnce)) {
    rows.read_lengths(data() + (rows.first() & mask_));
  }
  if (std::exchange(held_[stretch % held_.size()], stretch) == kNoStretch) --missing_;
}

}  // namespace mrmpi::compact
