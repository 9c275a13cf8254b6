#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "core/sink.hpp"

namespace mrmpi {

/// Lets several ranks write ranges of one file with plain pwrite, and without locks.
///
/// NFS widens a write to whole pages of the client's cache, so two hosts that write to one page can
/// erase each other's bytes. Here each page has one writer: the rank whose range has its first
/// byte. A rank whose range starts inside a page sends its bytes for that page to the page's
/// writer.
class SharedFiles {
 public:
  /// No common processor has larger pages.
  static constexpr std::uint64_t kPageBytes = 64 * kKiB;

  struct Range {
    std::uint64_t rank = 0;
    std::uint64_t size = 0;
  };

  SharedFiles(World& world, std::filesystem::path folder);

  /// A writer for the range of an existing file that follows the `earlier` ones, which start at 0.
  /// It sets `extent.offset`. Use it inside World::together.
  std::unique_ptr<ByteSink> open(Extent& extent, std::span<const Range> earlier);
  /// Collective. Writes the bytes that were held back. Call it once all writers have finished.
  void finish();

 private:
  class Writer;

  World& world_;
  std::filesystem::path folder_;
  /// For each rank, the bytes that it is to write for this one, and where.
  std::vector<std::vector<std::pair<Extent, std::string>>> heads_;
};

}  // namespace mrmpi
