#pragma once

#include <fcntl.h>

#include <algorithm>
#include <cstdint>

#include "mrmpi/base/file.hpp"
#include "mrmpi/base/units.hpp"

namespace mrmpi {

/// Has the disk work beside the job on a growing file, and leaves little for the sync at the end.
class WriteBehind {
 public:
  /// `file` has grown by `bytes`.
  void add(const File& file, std::uint64_t bytes) {
    size_ += bytes;
    if (size_ - flushing_ < 8 * kMiB) return;
    sync_file_range(file.descriptor(), static_cast<off_t>(flushing_), 0, SYNC_FILE_RANGE_WRITE);
    // A large file would otherwise push all else out of the page cache. Only clean pages go.
    if (size_ > kCachedBytes) {
      const std::uint64_t end = size_ - kCachedBytes;
      const std::uint64_t begin = end - std::min(end, kCachedBytes);
      posix_fadvise(file.descriptor(), static_cast<off_t>(begin), static_cast<off_t>(end - begin),
                    POSIX_FADV_DONTNEED);
    }
    flushing_ = size_;
  }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  static constexpr std::uint64_t kCachedBytes = 256 * kMiB;

  std::uint64_t size_ = 0;
  std::uint64_t flushing_ = 0;
};

}  // namespace mrmpi
