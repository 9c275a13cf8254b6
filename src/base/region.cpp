#include "base/region.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <new>

#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace {

constexpr std::size_t kHugePageBytes = 2 * kMiB;

/// Maps `size` bytes at a multiple of `alignment`, which is one or more whole pages.
char* map_aligned(std::size_t size, std::size_t alignment) {
  const std::size_t page = getpagesize();
  const std::size_t whole = (size + page - 1) / page * page;
  const std::size_t slack = alignment - page;
  void* const memory = mmap(nullptr, whole + slack, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(memory) % alignment;
  char* const start = static_cast<char*>(memory) + before;
  if (before > 0) munmap(memory, before);
  if (before < slack) munmap(start + whole, slack - before);
  return start;
}

}  // namespace

Region::Region(std::size_t size) : size_(size) {
  if (size == 0) return;
  // The start is used most, and would get no huge page if it weren't aligned to one.
  data_ = map_aligned(size, size < kHugePageBytes ? getpagesize() : kHugePageBytes);
  madvise(data_, size, MADV_HUGEPAGE);
}

Region::~Region() { shrink(0); }

void Region::release(std::size_t offset, std::size_t size) {
  madvise(data_ + offset, size, MADV_DONTNEED);
}

void Region::forbid() {
  release(0, size_);
  mprotect(data_, size_, PROT_NONE);
}

void Region::shrink(std::size_t size) {
  if (size >= size_) return;
  munmap(data_ + size, size_ - size);
  size_ = size;
}

}  // namespace mrmpi
