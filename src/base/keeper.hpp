#pragma once

#include <deque>

#include "base/region.hpp"
#include "mrmpi/detail/padded.hpp"

namespace mrmpi {

/// Keeps copies of texts that a job may still have views of, in bounded memory. Past the bound,
/// older copies become unreadable, so that a view which is kept too long crashes and never shows
/// other bytes. The copies in the first chunk of memory stay readable until clear().
class Keeper {
 public:
  /// It holds `memory_bytes`, and the latest text if that is larger.
  explicit Keeper(std::uint64_t memory_bytes) : memory_bytes_(memory_bytes) {}

  PaddedView keep(PaddedView text) {
    if (text.size() + kPadding > static_cast<std::size_t>(end_ - at_)) [[unlikely]] {
      add_chunk(text.size() + kPadding);
    }
    at_ = copy_padded<32>(text, at_);
    return {at_ - text.size(), text.size()};
  }
  /// Ends the life of all copies.
  void clear();

 private:
  void add_chunk(std::size_t least_bytes);

  std::uint64_t memory_bytes_;
  /// The first chunk is readable, and so are those from `first_live_` on.
  std::deque<Region> chunks_;
  std::size_t first_live_ = 1;
  std::uint64_t live_bytes_ = 0;
  char* at_ = nullptr;
  char* end_ = nullptr;
};

}  // namespace mrmpi
