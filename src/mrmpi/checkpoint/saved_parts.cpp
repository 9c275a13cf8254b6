#include "mrmpi/checkpoint/saved_parts.hpp"

#include <fmt/format.h>

#include "mrmpi/base/archive.hpp"
#include "mrmpi/base/file.hpp"
#include "mrmpi/base/hash.hpp"
#include "mrmpi/cluster/world.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

/// A slice, and the hash of its bytes.
using Voucher = std::pair<WrittenSlice, std::uint64_t>;

std::string name_of(const WrittenSlice& slice) {
  return fmt::format("slice-{}-{}", slice.partition, slice.index);
}

/// It covers the files' sizes too, if the slice is their last. With `trusts_extents`, only those
/// without a checksum are read.
std::uint64_t hash_slice(const Checkpoint& checkpoint, const fs::path& result,
                         const WrittenSlice& slice, bool trusts_extents,
                         const std::function<void()>& poll) {
  std::vector<std::uint64_t> facts;
  for (const Extent& extent : slice.extents) {
    if (!fs::exists(result / extent.name)) continue;
    const File file = File::open(result / extent.name);
    facts.push_back(
        trusts_extents && extent.checksum != 0
            ? extent.checksum
            : hash_range(file, extent.offset, extent.size, [&](auto /*bytes*/) { poll(); }));
    if (slice.index + 1 == slice.slices) facts.push_back(file.size());
  }
  return hash_bytes(pack(facts), checkpoint.seed);
}

}  // namespace

void save_slice(const Checkpoint& checkpoint, const fs::path& result, const WrittenSlice& slice,
                const std::function<void()>& poll) {
  write_sealed_file(checkpoint.folder / name_of(slice),
                    pack(Voucher(slice, hash_slice(checkpoint, result, slice, true, poll))));
}

SavedParts check_saved_parts(World& world, const Checkpoint& checkpoint, const fs::path& result,
                             std::uint32_t partitions) {
  SavedParts saved;
  std::vector<std::uint64_t> found(partitions);
  std::vector<std::uint64_t> needed(partitions);
  world.together([&] {
    for (std::size_t i = world.rank(); i < checkpoint.names.size(); i += world.size()) {
      const std::string& name = checkpoint.names[i];
      if (!name.starts_with("slice-") || fs::path(name).has_extension()) continue;
      const std::optional<std::string> bytes = read_sealed_file(checkpoint.folder / name);
      const auto [slice, hash] = bytes ? unpack<Voucher>(*bytes) : Voucher();
      if (!bytes || name != name_of(slice) ||
          hash != hash_slice(checkpoint, result, slice, false, [&] { world.poll(); })) {
        ++saved.damaged;
        fs::remove(checkpoint.folder / name);
        continue;
      }
      ++found[slice.partition];
      if (slice.index == 0) needed[slice.partition] = slice.slices;
      saved.slices.push_back(slice);
    }
  });
  world.sum(found);
  world.sum(needed);
  saved.damaged = world.sum(saved.damaged);
  for (std::uint32_t partition = 0; partition < partitions; ++partition) {
    saved.finished.push_back(needed[partition] > 0 && found[partition] == needed[partition]);
  }
  world.together([&] {
    std::erase_if(saved.slices, [&](const WrittenSlice& slice) {
      if (!saved.finished[slice.partition]) fs::remove(checkpoint.folder / name_of(slice));
      return !saved.finished[slice.partition];
    });
  });
  return saved;
}

}  // namespace mrmpi
