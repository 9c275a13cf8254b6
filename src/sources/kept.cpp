#include "sources/kept.hpp"

#include "cluster/world.hpp"
#include "core/transfer.hpp"

namespace mrmpi {

Kept::Kept(const World& world, std::span<const WrittenSlice> slices, std::uint32_t part_count,
           std::shared_ptr<Blob> own, std::filesystem::path files)
    : blob(std::move(own)), folder(std::move(files)), parts(part_count) {
  std::vector<KeptSlice> all;
  for (const WrittenSlice& slice : slices) {
    auto details = unpack<KeptSlice>(slice.details);
    if (slice.partition == parts || details.chunks.empty()) continue;  // `parts` is the side table
    for (Chunk& chunk : details.chunks) chunk.home = world.rank();
    all.push_back(std::move(details));
  }
  all = world.all_gather_items(all);
  std::ranges::sort(all, {}, [](const KeptSlice& each) {
    return std::pair(each.chunks[0].partition, each.chunks[0].slice);
  });
  for (std::size_t i = 0; i < all.size(); ++i) {
    is_sorted = is_sorted && all[i].is_sorted &&
                (i == 0 || all[i - 1].last_key < all[i].chunks[0].first_key);
    std::ranges::move(all[i].chunks, std::back_inserter(chunks));
  }
  for (const Chunk& chunk : chunks) bytes += chunk.end - chunk.begin;
}

std::uint64_t Kept::memory_bytes() const {
  std::uint64_t total = 0;
  for (const Chunk& chunk : chunks) total += 2 * sizeof chunk + chunk.first_key.size();
  return total;
}

std::uint64_t ChunkAccess::fetch(World& world, const std::set<std::size_t>& wanted) {
  if (!kept_.blob) return 0;
  // A request names the rank that asks, and the index of the chunk that it wants.
  std::vector<std::vector<std::pair<std::size_t, std::size_t>>> requests(world.size());
  for (const std::size_t index : wanted) {
    const std::size_t home = kept_.chunks[index].home;
    if (home != world.rank()) requests[home].emplace_back(world.rank(), index);
  }
  std::vector<std::vector<Segment>> outgoing(world.size());
  for (const auto& [rank, index] : world.all_to_all_items(requests)) {
    outgoing[rank].push_back(segment(index, {}));
  }

  const auto inbox = std::make_shared<Blob>(kept_.blob->store());
  std::vector<std::uint64_t> incoming_bytes(world.size());
  std::uint64_t offset = 0;
  for (std::size_t home = 0; home < world.size(); ++home) {
    for (const auto& [self, index] : requests[home]) {
      const Chunk& chunk = kept_.chunks[index];
      const std::uint64_t size = chunk.end - chunk.begin;
      fetched_[index] = {inbox, offset, offset + size, chunk.largest_record, 0, /*is_kept=*/true};
      incoming_bytes[home] += size;
      offset += size;
    }
  }
  transfer(world, std::move(outgoing), incoming_bytes, *inbox, 2 * kMiB);
  return offset;
}

Segment ChunkAccess::segment(std::size_t index, const std::function<void()>& poll) const {
  if (const auto found = fetched_.find(index); found != fetched_.end()) return found->second;
  const Chunk& chunk = kept_.chunks[index];
  std::shared_ptr<Blob> blob = kept_.blob;
  if (!blob) {
    const std::filesystem::path path = kept_.folder / kept_file_name(chunk.partition, chunk.slice);
    await_name(path, poll);
    blob = std::make_shared<Blob>(files_);
    blob->move_to(path, 0, chunk.end);
  }
  return {blob, chunk.begin, chunk.end, chunk.largest_record, 0, /*is_kept=*/true};
}

}  // namespace mrmpi
