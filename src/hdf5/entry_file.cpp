#include <fmt/format.h>

#include <random>

#include "hdf5/hdf5_file.hpp"
#include "hdf5/module.hpp"

namespace mrmpi {

void write_hdf5_entry(const std::filesystem::path& result, Manifest& manifest,
                      const std::vector<std::string>& arguments, const OptionValues& options) {
  Hdf5File file(result / kHdf5EntryFile, Hdf5File::Mode::create);
  file.describe(file.root(), "job", {manifest.job});
  file.describe(file.root(), "arguments", arguments);

  Handle group = file.add_group("options");
  for (const auto& [name, values] : options) file.describe(group, name, values);
  file.close(group);

  group = file.add_group("properties");
  for (const auto& [name, value] : manifest.properties) file.describe(group, name, {value});
  file.close(group);

  // HDF5 looks for a missing part in the current folder too, which may hold another result. So the
  // links lead through a folder that only this one has.
  std::random_device random;
  const std::string detour = fmt::format("{}/link-{:08x}{:08x}", kMetaFolder, random(), random());
  const std::string_view note = "The links in result.h5 lead through this folder.\n";
  make_folder(result / detour);
  write_file(result / detour / "note", note);
  manifest.files[detour + "/note"] = note.size();

  group = file.add_group("parts");
  for (const std::filesystem::path part : manifest.parts) {
    file.check(H5Lcreate_external((std::filesystem::path(detour) / "../.." / part).c_str(), "/",
                                  group, part.stem().c_str(), H5P_DEFAULT, H5P_DEFAULT));
  }
  file.close(group);

  file.sync_and_close();
  manifest.files[kHdf5EntryFile] = std::filesystem::file_size(file.path());
}

}  // namespace mrmpi
