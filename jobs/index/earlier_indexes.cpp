#include "index/earlier_indexes.hpp"

#include <fmt/format.h>

#include <utility>

#include "mrmpi/detail/error.hpp"
#include "result/manifest.hpp"

namespace mrmpi {

void refuse_earlier_indexes(const InputFiles& files) {
  std::filesystem::path checked;
  for (std::uint32_t index = 0; index < files.size(); ++index) {
    const std::string_view name = files[index].name;
    const std::string_view base = name.substr(name.rfind('/') + 1);
    if (!base.starts_with("part-")) continue;
    const std::filesystem::path folder = (files.root() / name).parent_path();
    std::error_code absent;
    if (std::exchange(checked, folder) == folder ||
        !std::filesystem::exists(folder / Manifest::kName, absent))
      continue;
    const Manifest manifest = read_manifest(folder);
    if (!manifest.properties.contains("postings")) continue;
    throw Error(
        fmt::format("{} is an index that {} made, and no text to index; give the documents that it "
                    "was made from, or leave it out with --exclude",
                    printable(folder.native()), printable(manifest.job)));
  }
}

}  // namespace mrmpi
