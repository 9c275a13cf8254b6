#pragma once

// Results as HDF5. docs/hdf5.md has the layout. In a build without HDF5, each function throws.

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "mrmpi/api/columns.hpp"
#include "mrmpi/hdf5/stored_column.hpp"
#include "mrmpi/output/manifest.hpp"

namespace mrmpi {

inline constexpr const char* kHdf5Extension = ".h5";
inline constexpr const char* kHdf5EntryFile = "result.h5";
inline constexpr std::uint64_t kHdf5FormatVersion = 1;

/// The values of a command's options, by name without dashes.
using OptionValues = std::map<std::string, std::vector<std::string>>;

/// Refuses --format hdf5 if this build can't write it.
void require_hdf5();

std::unique_ptr<Columns> create_hdf5_part(const std::filesystem::path& path);

/// Writes and syncs the file that links to the manifest's parts, and adds it to the manifest.
void write_hdf5_entry(const std::filesystem::path& result, Manifest& manifest,
                      const std::vector<std::string>& arguments, const OptionValues& options);

/// A part's columns, in the order in which they were added. The file is open while any lasts.
std::vector<StoredColumn> open_hdf5_part(const std::filesystem::path& path);

}  // namespace mrmpi
