#include "core/shuffle.hpp"

#include <algorithm>
#include <utility>

#include "cluster/world.hpp"
#include "core/cuts.hpp"
#include "core/transfer.hpp"
#include "mrmpi/detail/archive.hpp"

namespace mrmpi {

namespace {

/// What a rank is told of a segment that it will get.
struct Announced {
  std::uint64_t slice = 0;
  std::uint64_t size = 0;
  std::uint64_t largest_record = 0;
  std::uint64_t split = 0;

  auto packed() { return std::tie(slice, size, largest_record, split); }
};

}  // namespace

std::vector<Slice> shuffle(World& world, std::vector<Run> runs, const SlicePlan& plan,
                           PageStore& store, std::uint64_t round_bytes,
                           const std::function<void(std::uint64_t)>& on_start) {
  const std::size_t self = world.rank();
  std::vector<std::vector<Segment>> outgoing(world.size());
  std::vector<std::uint64_t> inside_key(plan.owners.size());
  std::vector<std::string> announcements;
  world.together([&] {
    std::vector<std::vector<Announced>> announced(world.size());
    for (const Run& run : std::exchange(runs, {})) {
      const std::vector<Cut> cuts = cut_run(run, plan.bounds);
      for (std::size_t slice = 0; slice < plan.owners.size(); ++slice) {
        inside_key[slice] |= cuts[slice].inside_key ? 1U : 0U;
        const std::uint64_t begin = cuts[slice].offset;
        const std::uint64_t end = cuts[slice + 1].offset;
        if (begin == end) continue;
        const std::size_t owner = plan.owners[slice];
        outgoing[owner].push_back({run.blob, begin, end, run.largest_record, run.splits.begin});
        announced[owner].push_back({slice, end - begin, run.largest_record, run.splits.begin});
      }
      world.poll();
    }
    for (const auto& each : announced) announcements.push_back(pack(each));
  });
  world.sum(inside_key);
  announcements = world.all_to_all(announcements);

  std::vector<Slice> slices;
  for (std::size_t i = 0; i < plan.owners.size(); ++i) {
    if (plan.owners[i] == self)
      slices.push_back({i, plan.bounds[i], plan.bounds[i + 1], inside_key[i] > 0, {}});
  }
  const auto inbox = std::make_shared<Blob>(store);
  std::uint64_t inbox_size = 0;
  std::vector<std::uint64_t> incoming_bytes(world.size());
  std::vector<Segment> own = std::exchange(outgoing[self], {});
  for (std::size_t rank = 0, next_own = 0; rank < world.size(); ++rank) {
    for (const auto& [index, size, largest_record, split] :
         unpack<std::vector<Announced>>(announcements[rank])) {
      Slice& slice = *std::ranges::lower_bound(slices, index, {}, &Slice::index);
      if (rank == self) {
        slice.segments.push_back(std::move(own[next_own++]));
        continue;
      }
      slice.segments.push_back({inbox, inbox_size, inbox_size + size, largest_record, split});
      slice.received_bytes += size;
      incoming_bytes[rank] += size;
      inbox_size += size;
    }
  }
  for (Slice& slice : slices) std::ranges::stable_sort(slice.segments, {}, &Segment::split);

  on_start(world.sum(inbox_size));
  transfer(world, std::move(outgoing), incoming_bytes, *inbox, round_bytes);
  return slices;
}

}  // namespace mrmpi
