#pragma once

#include <fcntl.h>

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
    flushing_ = size_;
  }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  std::uint64_t size_ = 0;
  std::uint64_t flushing_ = 0;
};

}  // namespace mrmpi
