#include "sources/frame_search.hpp"

#include "base/succeeds.hpp"
#include "cluster/world.hpp"

namespace mrmpi {

std::vector<std::uint64_t> search_frames(World& world, std::span<const SplitStart> starts,
                                         FramedReader& reader) {
  const std::size_t ranks = std::min(world.size(), starts.size());
  const std::size_t first = std::min(world.rank(), ranks) * starts.size() / ranks;
  const std::size_t end = std::min(world.rank() + 1, ranks) * starts.size() / ranks;
  const auto goes_on = [&](std::size_t i) { return i > 0 && starts[i - 1].file == starts[i].file; };
  const bool follows = first < end && goes_on(first);

  std::vector<std::uint64_t> frames(end - first);
  const auto search = [&](std::uint64_t frame, bool is_again) {
    reader.forget();
    for (std::size_t i = first; i < end && (goes_on(i) || !is_again); ++i) {
      const std::uint64_t from = std::exchange(frame, 0);
      if (!goes_on(i) || from != 0) {
        succeeds([&] {
          frame = reader.find_frame(starts[i].file, starts[i].offset, goes_on(i) ? from : 0);
        });
      }
      if (std::exchange(frames[i - first], frame) == frame && is_again) return;
    }
  };
  std::uint64_t entry = follows ? starts[first - 1].offset : 0;
  world.together([&] { search(entry, /*is_again=*/false); });
  while (true) {
    const std::vector<std::uint64_t> exits = world.all_gather(frames.empty() ? 0 : frames.back());
    const std::uint64_t found = follows ? exits[world.rank() - 1] : 0;
    const bool is_stale = found != 0 && found != entry;
    if (world.max(is_stale ? 1 : 0) == 0) break;
    world.together([&] {
      if (is_stale) search(entry = found, /*is_again=*/true);
    });
  }

  frames = world.all_gather_items(frames);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (goes_on(i) && frames[i - 1] == 0) frames[i] = 0;
  }
  return frames;
}

}  // namespace mrmpi
