#pragma once

#include <filesystem>

namespace mrmpi {

/// The file of one of mrmpi's libraries: "common", which is this one, "engine", "hdf5" or
/// "parquet".
std::filesystem::path library_path(std::string_view name);

/// Loads such a library, and returns the address of one of its symbols.
void* load_symbol(std::string_view library, const char* symbol);

}  // namespace mrmpi
