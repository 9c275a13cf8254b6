#pragma once

#include <arrow/memory_pool.h>

#include <cstdint>
#include <string>

namespace mrmpi {

/// The system's memory, up to a limit. It is for one thread.
class BoundedPool final : public arrow::MemoryPool {
 public:
  explicit BoundedPool(std::int64_t limit_bytes) : limit_bytes_(limit_bytes) {}

  /// Counts `size` more bytes as held. If they don't fit it fails, and wanted_bytes() then allows
  /// for `copies` times that size.
  arrow::Status reserve(std::int64_t size, std::uint64_t copies);
  /// A guess at a limit that would do, if a request has been refused. If not, 0.
  [[nodiscard]] std::uint64_t wanted_bytes() const { return wanted_bytes_; }

  arrow::Status Allocate(std::int64_t size, std::int64_t alignment, std::uint8_t** out) override;
  arrow::Status Reallocate(std::int64_t old_size, std::int64_t size, std::int64_t alignment,
                           std::uint8_t** bytes) override;
  void Free(std::uint8_t* bytes, std::int64_t size, std::int64_t alignment) override;
  [[nodiscard]] std::int64_t bytes_allocated() const override { return held_bytes_; }
  [[nodiscard]] std::int64_t total_bytes_allocated() const override { return 0; }
  [[nodiscard]] std::int64_t num_allocations() const override { return 0; }
  [[nodiscard]] std::string backend_name() const override { return "bounded"; }

 private:
  std::int64_t limit_bytes_;
  std::int64_t held_bytes_ = 0;
  std::uint64_t wanted_bytes_ = 0;
};

}  // namespace mrmpi
