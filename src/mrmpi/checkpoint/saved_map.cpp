#include "mrmpi/checkpoint/saved_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>

#include "mrmpi/base/archive.hpp"
#include "mrmpi/base/hash.hpp"

namespace mrmpi {

namespace {

struct SavedRun {
  Run run;
  std::uint64_t size = 0;
  std::uint64_t hash = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& run& size& hash;
  }
};

using Description = std::pair<std::vector<SavedRun>, MapFacts>;

struct Footer {
  std::uint64_t description_size;
  std::uint64_t description_hash;
};

std::string name_of(Stretch stretch) {
  return fmt::format("map-{}-{}-{}-{}", stretch.begin.file, stretch.begin.offset, stretch.end.file,
                     stretch.end.offset);
}

/// It covers the stretch, so a renamed file counts as damaged.
std::uint64_t hash_description(std::string_view bytes, const Checkpoint& checkpoint,
                               Stretch stretch) {
  return hash_bytes(bytes, hash_bytes(name_of(stretch), checkpoint.seed));
}

std::optional<Description> read_description(const File& file, const Checkpoint& checkpoint,
                                            Stretch stretch) {
  std::array<char, sizeof(Footer)> tail{};
  const std::uint64_t size = file.size();
  if (size < tail.size()) return std::nullopt;
  file.read_exactly(size - tail.size(), tail);
  const auto footer = load<Footer>(tail.data());
  if (footer.description_size > size - tail.size()) return std::nullopt;
  std::string bytes(footer.description_size, '\0');
  file.read_exactly(size - tail.size() - bytes.size(), bytes);
  if (hash_description(bytes, checkpoint, stretch) != footer.description_hash) return std::nullopt;
  return unpack<Description>(bytes);
}

std::optional<SavedMap> read_map(const File& file, const Checkpoint& checkpoint, Stretch stretch,
                                 PageStore* store, const std::function<void()>& poll) {
  std::optional<Description> description = read_description(file, checkpoint, stretch);
  if (!description) return std::nullopt;
  SavedMap map = {{}, std::move(description->second)};
  if (store == nullptr) return map;
  std::uint64_t offset = 0;
  for (SavedRun& saved : description->first) {
    const std::uint64_t hash =
        hash_range(file, offset, saved.size, [&](auto /*bytes*/) { poll(); });
    if (hash != saved.hash) return std::nullopt;
    saved.run.blob = std::make_shared<Blob>(*store);
    saved.run.blob->move_to(file.path(), offset, saved.size);
    offset += saved.size;
    map.runs.push_back(std::move(saved.run));
  }
  return map;
}

}  // namespace

std::vector<Stretch> saved_stretches(const Checkpoint& checkpoint, Position end) {
  std::vector<Stretch> found;
  for (const std::string& name : checkpoint.names) {
    Stretch stretch;
    const int fields = std::sscanf(name.c_str(), "map-%" SCNu32 "-%" SCNu64 "-%" SCNu32 "-%" SCNu64,
                                   &stretch.begin.file, &stretch.begin.offset, &stretch.end.file,
                                   &stretch.end.offset);
    if (fields == 4 && name == name_of(stretch)) found.push_back(stretch);
  }
  std::sort(found.begin(), found.end());
  std::vector<Stretch> usable;
  for (const Stretch& stretch : found) {
    const bool follows = usable.empty() || usable.back().end <= stretch.begin;
    if (follows && stretch.begin < stretch.end && stretch.end <= end) usable.push_back(stretch);
  }
  return usable;
}

void save_map(const Checkpoint& checkpoint, Stretch stretch, std::span<const Run> runs,
              const MapFacts& facts, const std::function<void()>& poll) {
  const std::filesystem::path path = checkpoint.folder / name_of(stretch);
  write_file(path, [&](const File& file) {
    Description description = {{}, facts};
    std::uint64_t offset = 0;
    for (const Run& run : runs) {
      std::uint64_t hash = 0;
      run.blob->for_each_page([&](std::string_view bytes) {
        file.write_at(offset, bytes);
        offset += bytes.size();
        hash = checksum(bytes, hash);
        poll();
      });
      description.first.push_back({run, run.blob->size(), hash});
    }
    std::string bytes = pack(description);
    const Footer footer = {bytes.size(), hash_description(bytes, checkpoint, stretch)};
    file.write_at(offset, bytes.append(reinterpret_cast<const char*>(&footer), sizeof footer));
  });
  std::uint64_t offset = 0;
  for (const Run& run : runs) {
    run.blob->move_to(path, offset, run.blob->size());
    offset += run.blob->size();
  }
}

std::optional<SavedMap> load_map(const Checkpoint& checkpoint, Stretch stretch, PageStore* store,
                                 const std::function<void()>& poll) {
  const std::filesystem::path path = checkpoint.folder / name_of(stretch);
  std::optional<SavedMap> map = read_map(File::open(path), checkpoint, stretch, store, poll);
  if (!map) std::filesystem::remove(path);
  return map;
}

}  // namespace mrmpi
