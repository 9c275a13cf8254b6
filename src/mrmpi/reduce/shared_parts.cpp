#include "mrmpi/reduce/shared_parts.hpp"

#include <boost/serialization/utility.hpp>

#include "mrmpi/base/archive.hpp"
#include "mrmpi/cluster/shared_file.hpp"
#include "mrmpi/cluster/world.hpp"
#include "mrmpi/output/block_index.hpp"

namespace mrmpi {

namespace {

/// Partitions and sizes of text, in order.
using Sizes = std::vector<std::pair<std::uint32_t, std::uint64_t>>;

/// Finds the place of `slice`, of which `all` has `before` entries from earlier ranks.
void locate(WrittenSlice& slice, const Sizes& all, std::size_t before) {
  slice.slices = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto [partition, size] = all[i];
    if (partition != slice.partition) continue;
    ++slice.slices;
    if (i >= before) continue;
    ++slice.index;
    slice.extents[0].offset += size;
    if (slice.extents.size() > 1) slice.extents[1].offset += block_index_bytes(size);
  }
}

}  // namespace

void write_tails(World& world, const std::filesystem::path& result, SharedSlices& slices) {
  auto& [head, tail, text] = slices;
  Sizes mine;
  if (tail) {
    mine.emplace_back(tail->partition, tail->extents[0].size = text->size());
    if (tail->extents.size() > 1) tail->extents[1].size = block_index_bytes(text->size());
  }
  if (head) mine.emplace_back(head->partition, head->extents[0].size);

  Sizes all;
  std::size_t before = 0;
  const std::vector<std::string> gathered = world.all_gather(pack(mine));
  for (std::size_t rank = 0; rank < gathered.size(); ++rank) {
    if (rank == world.rank()) before = all.size();
    std::ranges::copy(unpack<Sizes>(gathered[rank]), std::back_inserter(all));
  }
  if (all.empty()) return;
  if (head) locate(*head, all, before);
  if (tail) locate(*tail, all, before);

  const auto open = [&](std::size_t file) {
    std::optional<SharedFile::Range> range;
    if (slices.tail && file < slices.tail->extents.size()) {
      const Extent& extent = slices.tail->extents[file];
      range = {slices.tail->partition, result / extent.name, extent.offset};
    }
    return std::make_shared<SharedFile>(world, range);
  };
  const std::shared_ptr<SharedFile> text_file = open(0);
  const std::shared_ptr<SharedFile> index_file = open(1);
  world.together([&] {
    if (!slices.tail) return;
    BlockIndexer indexer(text_file, index_file, slices.tail->extents[0].offset);
    Sink& sink = slices.tail->extents.size() > 1 ? static_cast<Sink&>(indexer) : *text_file;
    slices.tail_text->for_each_page([&](std::string_view bytes) {
      sink.write(bytes);
      world.poll(bytes.size());
    });
    sink.finish();
  });
  text_file->close();
  index_file->close();
  world.together([&] {
    text_file->check();
    index_file->check();
  });
}

}  // namespace mrmpi
