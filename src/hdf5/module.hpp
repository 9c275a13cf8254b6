#pragma once

#include "result/hdf5.hpp"

// The functions behind the struct Hdf5, whose comments describe them.

namespace mrmpi {

std::unique_ptr<Columns> create_hdf5_part(const std::filesystem::path& path);
void write_hdf5_entry(const std::filesystem::path& result, Manifest& manifest,
                      const std::vector<std::string>& arguments, const OptionValues& options);
std::vector<StoredColumn> open_hdf5_part(const std::filesystem::path& path);

}  // namespace mrmpi
