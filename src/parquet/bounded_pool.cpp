#include "parquet/bounded_pool.hpp"

#include <arrow/status.h>

namespace mrmpi {

namespace {

/// A page is held as stored, decompressed and as a dictionary, and is copied when a buffer grows.
constexpr std::uint64_t kCopiesOfPage = 6;

}  // namespace

arrow::Status BoundedPool::reserve(std::int64_t size, std::uint64_t copies) {
  if (size > limit_bytes_ - held_bytes_) {
    wanted_bytes_ =
        static_cast<std::uint64_t>(held_bytes_) + copies * static_cast<std::uint64_t>(size);
    return arrow::Status::OutOfMemory("over the limit");
  }
  held_bytes_ += size;
  return arrow::Status::OK();
}

arrow::Status BoundedPool::Allocate(std::int64_t size, std::int64_t alignment, std::uint8_t** out) {
  ARROW_RETURN_NOT_OK(reserve(size, kCopiesOfPage));
  return arrow::system_memory_pool()->Allocate(size, alignment, out);
}

arrow::Status BoundedPool::Reallocate(std::int64_t old_size, std::int64_t size,
                                      std::int64_t alignment, std::uint8_t** bytes) {
  ARROW_RETURN_NOT_OK(reserve(size, kCopiesOfPage));
  held_bytes_ -= old_size;
  return arrow::system_memory_pool()->Reallocate(old_size, size, alignment, bytes);
}

void BoundedPool::Free(std::uint8_t* bytes, std::int64_t size, std::int64_t alignment) {
  held_bytes_ -= size;
  arrow::system_memory_pool()->Free(bytes, size, alignment);
}

}  // namespace mrmpi
