#include "sinks/side_files.hpp"

#include <fmt/format.h>

#include "base/file.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

Names files_below(const fs::path& folder) {
  Names names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(folder));
  }
  return names;
}

}  // namespace

void add_side_files(const fs::path& tasks, const fs::path& result) {
  for (const std::string& task : names_in(tasks)) {
    for (const fs::path name : files_below(tasks / task)) {
      const fs::path top = *name.begin();
      if (top == kSuccessFile) continue;
      if (fs::exists(result / name) || top == kMetaFolder || top == kTemporaryFolder) {
        throw Error(
            fmt::format("the side file {} of {} has a name that is taken; give each its own",
                        printable(name.native()), printable(task)));
      }
      for (fs::path folder = result; const fs::path& part : name.parent_path())
        make_folder(folder /= part);
      move_file(tasks / task / name, result / name);
    }
  }
}

void list_other_files(const fs::path& result, Manifest& manifest) {
  for (const std::string& name : files_below(result)) {
    if (name.starts_with("_meta/") || name == kSuccessFile) continue;
    if (!manifest.files.contains(name)) manifest.files[name] = fs::file_size(result / name);
  }
}

}  // namespace mrmpi
