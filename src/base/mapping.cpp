#include "base/mapping.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>

#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace {

constexpr std::size_t kLeastScratchBytes = 128 * kMiB;

void end_on_lost_page(int /*signal*/) {
  constexpr std::string_view kMessage =
      "mrmpi: a file was cut short or replaced while it was read, or its disk failed; try again\n";
  std::ignore = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(static_cast<int>(ExitStatus::failure));
}

char* map_file(const File& file, std::size_t size, int protection) {
  std::signal(SIGBUS, end_on_lost_page);
  void* const memory = mmap(nullptr, size, protection, MAP_SHARED, file.descriptor(), 0);
  if (memory == MAP_FAILED) fail_on("map", file.path());
  return static_cast<char*>(memory);
}

}  // namespace

Mapping::Mapping(const File& file) : path_(file.path()), size_(file.size()) {
  if (size_ > 0) data_ = map_file(file, size_, PROT_READ);
}

Mapping::~Mapping() {
  if (size_ > 0) munmap(data_, size_);
}

void Mapping::release() const { madvise(data_, size_, MADV_DONTNEED); }

void* ScratchMemory::do_allocate(std::size_t size, std::size_t alignment) {
  if (size < kLeastScratchBytes) return std::pmr::new_delete_resource()->allocate(size, alignment);
  const File file = File::create_unnamed(folder_);
  if (const int error = posix_fallocate(file.descriptor(), 0, static_cast<off_t>(size)); error != 0)
    fail_on("write", file.path(), error);
  return map_file(file, size, PROT_READ | PROT_WRITE);
}

void ScratchMemory::do_deallocate(void* block, std::size_t size, std::size_t alignment) {
  if (size < kLeastScratchBytes)
    return std::pmr::new_delete_resource()->deallocate(block, size, alignment);
  munmap(block, size);
}

}  // namespace mrmpi
