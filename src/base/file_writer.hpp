#pragma once

#include <fcntl.h>

#include "base/file.hpp"
#include "mrmpi/detail/text_buffer.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

/// Writes a file from front to back. It starts write-back every few MiB, so that the sync in
/// finish() has little left to wait for.
class FileWriter final : public ByteSink {
 public:
  explicit FileWriter(File file, std::uint64_t offset = 0)
      : file_(std::move(file)), start_(offset), end_(offset), flushing_(offset) {}

  void write(std::string_view bytes) override {
    file_.write_at(end_, bytes);
    has_grown(bytes.size());
  }
  void finish() override { file_.sync_and_close(); }

  /// Counts `bytes` more as written. Call it after a library has appended to the file through a
  /// descriptor of its own.
  void has_grown(std::uint64_t bytes) {
    end_ += bytes;
    if (end_ - flushing_ < 8 * kMiB) return;
    sync_file_range(file_.descriptor(), static_cast<off_t>(flushing_), 0, SYNC_FILE_RANGE_WRITE);
    flushing_ = end_;
    // A large file would otherwise push all else out of the page cache. Only clean pages go.
    if (end_ - start_ <= kCachedBytes) return;
    const std::uint64_t count = std::min(end_ - start_ - kCachedBytes, kCachedBytes);
    posix_fadvise(file_.descriptor(), static_cast<off_t>(end_ - kCachedBytes - count),
                  static_cast<off_t>(count), POSIX_FADV_DONTNEED);
  }
  [[nodiscard]] const std::string& path() const { return file_.path(); }

 private:
  static constexpr std::uint64_t kCachedBytes = 256 * kMiB;

  File file_;
  std::uint64_t start_;
  std::uint64_t end_;
  std::uint64_t flushing_;
};

}  // namespace mrmpi
