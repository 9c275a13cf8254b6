#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "mrmpi/base/sink.hpp"
#include "mrmpi/output/compress.hpp"
#include "mrmpi/output/extent.hpp"
#include "mrmpi/runs/format.hpp"

namespace mrmpi {

inline constexpr const char* kMetaFolder = "_meta";

/// The name, within a result, of the block index of the text file `name`.
std::string block_index_name(const std::string& name);

/// The files that hold a result's partitions.
struct PartFiles {
  std::filesystem::path folder;
  Partitions partitions;
  std::string prefix;
  Compression compression = Compression::none;
  /// Empty if there is none.
  std::string side_table;
  bool block_index = false;
  /// Parts are HDF5, though the side table is still text.
  bool hdf5 = false;
  /// Extents get checksums as they are written.
  bool checksums = false;

  /// Whether several ranks can write one part.
  [[nodiscard]] bool can_be_shared() const { return compression == Compression::none && !hdf5; }
  /// Names within the folder: the partition's own file, then its block index if it has one. None
  /// for an absent side table.
  [[nodiscard]] std::vector<std::string> names(std::uint32_t partition) const;
  /// Makes the partition's files anew; `extents` has one for each name. The sink of an HDF5 part is
  /// a Columns.
  [[nodiscard]] std::unique_ptr<Sink> create(std::uint32_t partition,
                                             std::span<Extent> extents) const;
  /// A sink for a slice's text, given one for each of its extents.
  [[nodiscard]] std::unique_ptr<Sink> text_sink(
      std::span<Extent> extents,
      const std::function<std::shared_ptr<Sink>(std::size_t)>& file) const;
};

}  // namespace mrmpi
