#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "mrmpi/base/sink.hpp"

namespace mrmpi {

class World;

/// One rank's range of an existing file that several ranks write at once. It goes through MPI-IO,
/// which knows what each parallel file system, and NFS, needs for that.
class SharedFile final : public Sink {
 public:
  /// Opening and closing are collective over the `writers`, which each of them lists alike. If
  /// opening fails, write() throws.
  SharedFile(const World& world, const std::vector<int>& writers, const std::filesystem::path& path,
             std::uint64_t offset);
  ~SharedFile() override;

  void write(std::string_view bytes) override;
  /// Does nothing: it takes close() to make the bytes durable.
  void finish() override {}
  /// Syncs and closes, if it hasn't yet. It must be called. Call check() next, inside a step.
  void close();
  /// Throws if anything has failed.
  void check() const;

 private:
  struct Handle;
  std::unique_ptr<Handle> handle_;
};

}  // namespace mrmpi
