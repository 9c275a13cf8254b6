#pragma once

#include "result/manifest.hpp"

namespace mrmpi {

/// Moves what the folders in `tasks` hold into `result`. See Site::side_files.
void add_side_files(const std::filesystem::path& tasks, const std::filesystem::path& result);

/// Lists in the manifest the files of `result` that no sink has, outside its own _meta.
void list_other_files(const std::filesystem::path& result, Manifest& manifest);

}  // namespace mrmpi
