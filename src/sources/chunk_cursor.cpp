#include "sources/chunk_cursor.hpp"

#include <fmt/format.h>

namespace mrmpi {

void ChunkCursor::open(std::size_t begin, std::size_t end, std::optional<std::string_view> limit) {
  next_chunk_ = begin;
  rest_ = {};
  at_ = end_ = nullptr;
  extend(end, limit);
}

void ChunkCursor::extend(std::size_t end, std::optional<std::string_view> limit) {
  end_chunk_ = end;
  limit_ = limit;
  if (at_ == end_) return advance();
  is_done_ = limit && key() >= *limit;
}

bool ChunkCursor::refill() {
  poll_();
  if (rest_.begin == rest_.end) {
    if (next_chunk_ >= end_chunk_) return false;
    rest_ = access_.segment(next_chunk_++, poll_);
  }
  std::uint64_t size = 0;
  rest_.take({reinterpret_cast<char*>(&size), sizeof size});
  if (size > most_bytes_) {
    throw Error(
        fmt::format("a kept pair takes about {}, which is over the limit; give more --memory",
                    format_size(size)));
  }
  rest_.take({block_.resize(size), size});
  at_ = block_.view().data();
  end_ = at_ + size;
  return true;
}

}  // namespace mrmpi
