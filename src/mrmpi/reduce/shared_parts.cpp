#include "mrmpi/reduce/shared_parts.hpp"

#include <algorithm>
#include <utility>

#include "mrmpi/base/archive.hpp"
#include "mrmpi/cluster/shared_file.hpp"
#include "mrmpi/cluster/world.hpp"
#include "mrmpi/output/block_index.hpp"

namespace mrmpi {

namespace {

/// What all ranks learn of a SharedSlice.
struct Share {
  std::uint32_t partition = 0;
  std::uint64_t order = 0;
  std::uint64_t size = 0;
  int rank = 0;

  auto operator<=>(const Share&) const = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& partition& order& size& rank;
  }
};

/// Collective. In order.
std::vector<Share> all_shares(const World& world, const std::vector<SharedSlice>& slices) {
  std::vector<Share> shares;
  shares.reserve(slices.size());
  for (const auto& [order, written, tail] : slices) {
    shares.push_back({written.partition, order, tail ? tail->size() : written.extents[0].size,
                      static_cast<int>(world.rank())});
  }
  const std::vector<std::string> gathered = world.all_gather(pack(std::exchange(shares, {})));
  for (const std::string& bytes : gathered) {
    std::ranges::copy(unpack<std::vector<Share>>(bytes), std::back_inserter(shares));
  }
  std::sort(shares.begin(), shares.end());
  return shares;
}

/// Fills in where the slice lies. Returns the ranks that have tails of its partition.
std::vector<int> locate(SharedSlice& slice, const std::vector<Share>& all) {
  WrittenSlice& written = slice.written;
  std::vector<int> writers;
  written.slices = 0;
  const auto first = std::lower_bound(all.begin(), all.end(), Share{written.partition});
  const auto last = std::lower_bound(first, all.end(), Share{written.partition + 1});
  for (const Share& share : std::span(first, last)) {
    if (written.slices++ > 0) writers.push_back(share.rank);
    if (share.order > slice.order) continue;
    const auto field = share.order < slice.order ? &Extent::offset : &Extent::size;
    if (share.order < slice.order) ++written.index;
    if (!slice.tail) continue;
    written.extents[0].*field += share.size;
    if (written.extents.size() > 1) written.extents[1].*field += block_index_bytes(share.size);
  }
  return writers;
}

/// Ranks must open and close files in one order. A shuffled one keeps them from each waiting for
/// their neighbour, in a line as long as the job is wide.
std::uint64_t turn_of(const SharedSlice& slice) {
  return std::uint64_t{slice.written.partition} * 0x9e3779b97f4a7c15;
}

/// Closes its files in the order in which they were opened, even after a failure.
struct OpenFiles {
  ~OpenFiles() {
    for (const auto& file : files) file->close();
  }
  std::vector<std::shared_ptr<SharedFile>> files;
};

}  // namespace

void write_tails(World& world, const PartFiles& parts, std::vector<SharedSlice>& slices) {
  const std::vector<Share> all = all_shares(world, slices);
  if (all.empty()) return;
  std::ranges::sort(slices, {}, turn_of);
  OpenFiles open;
  for (SharedSlice& slice : slices) {
    const std::vector<int> writers = locate(slice, all);
    if (!slice.tail) continue;
    for (const Extent& extent : slice.written.extents) {
      open.files.push_back(
          std::make_shared<SharedFile>(world, writers, parts.folder / extent.name, extent.offset));
    }
  }

  world.together([&] {
    auto files = open.files.begin();
    for (SharedSlice& slice : slices) {
      if (!slice.tail) continue;
      const std::unique_ptr<Sink> sink = parts.text_sink(
          slice.written.extents, [&](std::size_t i) { return files[static_cast<long>(i)]; });
      slice.tail->drain([&](std::string_view bytes) {
        sink->write(bytes);
        world.poll(bytes.size());
      });
      sink->finish();
      files += std::ssize(slice.written.extents);
    }
  });
  for (const auto& file : open.files) file->close();
  world.together([&] {
    for (const auto& file : open.files) file->check();
  });
}

}  // namespace mrmpi
