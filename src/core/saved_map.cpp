#include "core/saved_map.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "cluster/world.hpp"
#include "mrmpi/detail/archive.hpp"

namespace mrmpi {

namespace {

/// A run, its size and its checksum.
using SavedRun = std::pair<Run, std::pair<std::uint64_t, std::uint32_t>>;
using Description = std::pair<std::vector<SavedRun>, MapFacts>;

struct Footer {
  std::uint64_t description_size;
  std::uint64_t description_hash;
};

/// Sorts the ranges, and joins those that touch.
std::vector<SplitRange> joined(std::vector<SplitRange> ranges) {
  std::ranges::sort(ranges);
  MapFacts all;
  for (const SplitRange splits : ranges) {
    if (!all.splits.empty() && splits.begin < all.splits.back().end) {
      throw Error("the checkpoint has a split twice; remove OUTPUT/_temporary, and start again");
    }
    all.add(splits);
  }
  return all.splits;
}

/// Reads a file of save_map(), or returns nothing if it is damaged. If `store` is null, the runs
/// are neither checked nor returned.
std::optional<Description> read_map(const Checkpoint& checkpoint, const std::filesystem::path& path,
                                    PageStore* store, const std::function<void()>& poll) {
  const File file = File::open(path);
  Footer footer{};
  if (file.size() < sizeof footer) return std::nullopt;
  const std::uint64_t end = file.size() - sizeof footer;
  file.read_exactly(end, {reinterpret_cast<char*>(&footer), sizeof footer});
  if (footer.description_size > end) return std::nullopt;
  std::string bytes(footer.description_size, '\0');
  file.read_exactly(end - bytes.size(), bytes);
  if (hash_bytes(bytes, checkpoint.seed) != footer.description_hash) return std::nullopt;

  auto description = unpack<Description>(bytes);
  if (store == nullptr) description.first.clear();
  std::uint64_t offset = 0;
  for (auto& [run, stored] : description.first) {
    const auto [size, sum] = stored;
    if (checksum_range(file, offset, size, poll) != sum) return std::nullopt;
    run.blob = std::make_shared<Blob>(*store);
    run.blob->move_to(file.path(), std::exchange(offset, offset + size), size);
  }
  return description;
}

}  // namespace

void save_map(Checkpoint& checkpoint, std::span<const Run> runs, const MapFacts& facts,
              const std::function<void()>& poll) {
  const std::filesystem::path path =
      checkpoint.new_file(fmt::format("map-{}", facts.splits[0].begin));
  write_file(path, [&](const File& file) {
    Description description = {{}, facts};
    std::uint64_t offset = 0;
    for (const Run& run : runs) {
      std::uint32_t sum = 0;
      run.blob->for_each_page([&](std::string_view bytes) {
        file.write_at(std::exchange(offset, offset + bytes.size()), bytes);
        sum = checksum(bytes, sum);
        poll();
      });
      description.first.push_back({run, {run.blob->size(), sum}});
    }
    std::string bytes = pack(description);
    const Footer footer = {bytes.size(), hash_bytes(bytes, checkpoint.seed)};
    file.write_at(offset, bytes.append(reinterpret_cast<const char*>(&footer), sizeof footer));
  });
  checkpoint.has_grown = true;

  std::uint64_t offset = 0;
  for (const Run& run : runs) {
    run.blob->move_to(path, offset, run.blob->size());
    offset += run.blob->size();
  }
}

RestoredMap restore_map(World& world, const Checkpoint& checkpoint, RunList* runs) {
  RestoredMap restored;
  world.together([&] {
    for (const std::filesystem::path& path : checkpoint.files) {
      if (!path.filename().native().starts_with("map-")) continue;
      std::optional<Description> saved = read_map(
          checkpoint, path, runs != nullptr ? &runs->store() : nullptr, [&] { world.poll(); });
      if (!saved) {
        ++restored.damaged;
        std::filesystem::remove(path);
        continue;
      }
      for (SavedRun& run : saved->first) runs->add(std::move(run.first));
      restored.facts.add(saved->second);
    }
    restored.finished = joined(restored.facts.splits);
  });
  restored.damaged = world.sum(restored.damaged);
  restored.finished = joined(world.all_gather_items(restored.finished));
  return restored;
}

}  // namespace mrmpi
