#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "mrmpi/base/sink.hpp"

namespace mrmpi {

class World;

/// One rank's range of an existing file that several ranks write at once. It goes through MPI-IO,
/// which knows what each parallel file system, and NFS, needs for that.
class SharedFile final : public Sink {
 public:
  struct Range {
    /// Ranks that give the same number write the same file.
    std::uint32_t file_number;
    std::filesystem::path path;
    std::uint64_t offset;
  };

  /// Collective. A rank without a range takes no part. If opening fails, write() throws.
  SharedFile(const World& world, const std::optional<Range>& range);
  /// Collective.
  ~SharedFile() override;

  void write(std::string_view bytes) override;
  /// Does nothing: it takes close() to make the bytes durable.
  void finish() override {}
  /// Collective. Syncs and closes. Call check() next, inside a step.
  void close();
  /// Throws if anything has failed.
  void check() const;

 private:
  struct Handle;
  std::unique_ptr<Handle> handle_;
};

}  // namespace mrmpi
