#include "core/saved_parts.hpp"

#include <fmt/format.h>

#include "base/file.hpp"
#include "base/hash.hpp"
#include "cluster/world.hpp"
#include "mrmpi/detail/archive.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

/// A slice, and the hash of its bytes.
using Voucher = std::pair<WrittenSlice, std::uint64_t>;

std::string name_of(const WrittenSlice& slice) {
  return fmt::format("slice-{}-{}", slice.partition, slice.index);
}

/// A hash of the slice's bytes. For a partition's last slice it also covers the sizes of the files,
/// to notice bytes added at their ends. Unless it `rereads`, it trusts the extents' checksums.
std::uint64_t hash_slice(const Checkpoint& checkpoint, const WrittenSlice& slice, bool rereads,
                         const std::function<void()>& poll) {
  std::vector<std::uint64_t> facts;
  for (const Extent& extent : slice.extents) {
    if (!fs::exists(checkpoint.results / extent.name)) continue;
    const File file = File::open(checkpoint.results / extent.name);
    facts.push_back(extent.is_summed && !rereads
                        ? extent.checksum
                        : checksum_range(file, extent.offset, extent.size, poll));
    if (slice.index + 1 == slice.slices && !extent.will_grow) facts.push_back(file.size());
  }
  return hash_bytes(pack(facts), checkpoint.seed);
}

}  // namespace

void save_slice(Checkpoint& checkpoint, const WrittenSlice& slice,
                const std::function<void()>& poll) {
  write_sealed_file(checkpoint.new_file(name_of(slice)),
                    pack(Voucher(slice, hash_slice(checkpoint, slice, /*rereads=*/false, poll))));
  checkpoint.has_grown = true;
}

SavedParts restore_parts(World& world, const Checkpoint& checkpoint, std::uint32_t partitions) {
  SavedParts saved;
  std::vector<std::pair<fs::path, WrittenSlice>> sound;
  std::vector<std::uint64_t> found(partitions);
  std::vector<std::uint64_t> needed(partitions);
  world.together([&] {
    for (const fs::path& path : checkpoint.files) {
      const std::string name = path.filename();
      if (!name.starts_with("slice-")) continue;
      const std::optional<std::string> bytes = read_sealed_file(path);
      const auto [slice, hash] = bytes ? unpack<Voucher>(*bytes) : Voucher();
      if (!bytes || name != name_of(slice) ||
          hash != hash_slice(checkpoint, slice, /*rereads=*/true, [&] { world.poll(); })) {
        ++saved.damaged;
        fs::remove(path);
        continue;
      }
      ++found[slice.partition];
      if (slice.index == 0) needed[slice.partition] = slice.slices;
      sound.emplace_back(path, slice);
    }
  });
  world.sum(found);
  world.sum(needed);
  saved.damaged = world.sum(saved.damaged);
  for (std::uint32_t partition = 0; partition < partitions; ++partition) {
    saved.finished.push_back(needed[partition] > 0 && found[partition] == needed[partition]);
  }
  world.together([&] {
    for (auto& [path, slice] : sound) {
      if (saved.finished[slice.partition]) {
        saved.slices.push_back(std::move(slice));
      } else {
        fs::remove(path);
      }
    }
  });
  return saved;
}

}  // namespace mrmpi
