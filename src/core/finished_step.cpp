#include "core/finished_step.hpp"

#include "base/file.hpp"
#include "cluster/world.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {
constexpr const char* kFinishedFile = "finished";
}

void save_finished(World& world, const Checkpoint& checkpoint, const FinishedStep& step) {
  // The rows' names must last before anything that they were made from goes.
  const fs::path own = checkpoint.folder / std::to_string(checkpoint.rank);
  world.together([&] {
    if (checkpoint.has_grown) sync_folder(own);
  });
  world.on_root([&] {
    sync_folder(checkpoint.results);
    write_sealed_file(checkpoint.folder / kFinishedFile, pack(step));
    sync_folder(checkpoint.folder);
    sync_folder(checkpoint.folder.parent_path());
    sync_folder(checkpoint.folder.parent_path().parent_path());
  });
  world.together([&] {
    std::vector<fs::path> files = checkpoint.files;
    for (const std::string& name : checkpoint.has_grown ? names_in(own) : Names()) {
      files.push_back(own / name);
    }
    for (const fs::path& file : files) {
      if (file.filename().native().starts_with("map-")) fs::remove(file);
    }
  });
}

std::optional<FinishedStep> read_finished(World& world, const Checkpoint& checkpoint) {
  const fs::path path = checkpoint.folder / kFinishedFile;
  const auto [exists, bytes] = world.from_root([&] {
    const bool is_there = fs::exists(path);
    return std::pair(is_there, is_there ? read_sealed_file(path).value_or("") : "");
  });
  if (!exists) return std::nullopt;
  if (bytes.empty()) throw LostWork{};
  return unpack<FinishedStep>(bytes);
}

void drop_rows(const Checkpoint& checkpoint) {
  for (const std::string& name : names_in(checkpoint.folder)) {
    if (fs::is_directory(checkpoint.folder / name)) remove_tree(checkpoint.folder / name);
  }
  remove_tree(checkpoint.results);
}

}  // namespace mrmpi
