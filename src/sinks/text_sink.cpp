#include "sinks/text_sink.hpp"

#include <fmt/format.h>

#include "base/file_writer.hpp"
#include "cluster/world.hpp"
#include "files/compress.hpp"
#include "sinks/extent_writer.hpp"
#include "sinks/shared_files.hpp"

namespace mrmpi {

namespace {

/// A slice of a shared partition.
struct Share {
  std::uint32_t partition = 0;
  std::uint32_t index = 0;
  std::uint64_t rank = 0;
  /// The size of each of the slice's extents.
  std::vector<std::uint64_t> sizes{};

  auto packed() { return std::tie(partition, index, rank, sizes); }
};

using Streams = std::vector<std::shared_ptr<ByteSink>>;

/// Its streams are the text and, for a table, the entries.
class TextWriter final : public SliceWriter {
 public:
  explicit TextWriter(Streams streams) : streams_(std::move(streams)) {
    for (const auto& stream : streams_) buffers_.emplace_back(*stream);
  }

  Destination destination() override {
    return {.text = buffers_[0], .entries = buffers_.size() > 1 ? &buffers_[1] : nullptr};
  }
  void finish() override {
    for (TextBuffer& buffer : buffers_) buffer.flush();
    for (const auto& stream : streams_) stream->finish();
  }

 private:
  Streams streams_;
  std::vector<TextBuffer> buffers_;
};

/// Returns a writer for extents[stream]. If there are more extents than `streams`, extents[1] is
/// the text's block index, and the writer fills that too. open(i) must return the file of extent i.
template <class Open>
std::unique_ptr<ByteSink> write_stream(std::span<Extent> extents, std::size_t stream,
                                       std::size_t streams, Open open) {
  std::unique_ptr<ByteSink> index;
  if (extents.size() > streams) index = std::make_unique<ExtentWriter>(extents[1], open(1));
  return std::make_unique<ExtentWriter>(extents[stream], open(stream), std::move(index));
}

}  // namespace

std::vector<std::string> TextSink::names(std::uint32_t partition) const {
  const bool is_side = partition == partitions_.side();
  const char* kind = settings_.hadoop ? "" : settings_.map_only ? "m-" : "r-";
  const std::string name = is_side ? fmt::format("{}/{}", kMetaFolder, settings_.side_table)
                                   : fmt::format("part-{}{:05}{}", kind, partition, extension());
  if (settings_.block_index && (is_side || extension().empty()))
    return {name, block_index_name(name)};
  return {name};
}

std::unique_ptr<SliceWriter> TextSink::open(WrittenSlice& slice) {
  slice.extents.clear();
  for (const std::string& name : names(slice.partition)) slice.extents.push_back({name});
  slice.extents[0].will_grow = settings_.writes_tables;
  const auto create = [&](std::size_t i) {
    return std::make_unique<FileWriter>(File::create(folder_ / slice.extents[i].name));
  };
  const Codec codec = slice.partition == partitions_.side() ? Codec::none : codec_;
  Streams streams;
  for (std::size_t i = 0; i < stream_count(); ++i) {
    if (slice.index > 0) {
      streams.push_back(waiting_[{slice.partition, slice.index}][i] =
                            std::make_shared<Blob>(store_));
    } else {
      streams.push_back(
          compress_into(write_stream(slice.extents, i, stream_count(), create), codec));
    }
  }
  return std::make_unique<TextWriter>(std::move(streams));
}

void TextSink::join(World& world, std::span<WrittenSlice> shared,
                    const std::function<void(std::uint64_t)>& on_start) {
  std::vector<Share> shares;
  for (const WrittenSlice& slice : shared) {
    Share& share = shares.emplace_back(Share{slice.partition, slice.index, world.rank()});
    for (std::size_t i = 0; i < stream_count(); ++i) {
      share.sizes.push_back(slice.index == 0
                                ? slice.extents[i].size
                                : waiting_.at({slice.partition, slice.index})[i]->size());
    }
    share.sizes.push_back(block_index_bytes(share.sizes[0]));
  }
  shares = world.all_gather_items(shares);
  if (shares.empty()) return;
  std::ranges::sort(shares, {},
                    [](auto& share) { return std::pair(share.partition, share.index); });
  std::uint64_t bytes_to_write = 0;
  for (const Share& share : shares) bytes_to_write += share.index > 0 ? share.sizes[0] : 0;
  on_start(bytes_to_write);

  SharedFiles files(world, folder_);
  world.together([&] {
    for (WrittenSlice& slice : shared) {
      const auto first = std::ranges::lower_bound(shares, slice.partition, {}, &Share::partition);
      const auto open_extent = [&](std::size_t i) {
        std::vector<SharedFiles::Range> earlier;
        for (const Share& share : std::span(first, slice.index))
          earlier.push_back({share.rank, share.sizes[i]});
        return files.open(slice.extents[i], earlier);
      };
      for (std::size_t i = 0; slice.index > 0 && i < stream_count(); ++i) {
        const auto writer = write_stream(slice.extents, i, stream_count(), open_extent);
        waiting_.at({slice.partition, slice.index})[i]->drain([&](std::string_view bytes) {
          writer->write(bytes);
          world.poll(i == 0 ? bytes.size() : 0);
        });
        writer->finish();
      }
    }
  });
  files.finish();
}

void TextSink::describe(std::vector<WrittenSlice> slices, Manifest& manifest) const {
  std::ranges::sort(slices, {},
                    [](auto& slice) { return std::pair(slice.partition, slice.index); });
  for (const WrittenSlice& slice : slices) {
    for (const Extent& extent : slice.extents) {
      manifest.files[extent.name] += extent.size;
      if (!extent.is_summed) continue;
      std::uint32_t& sum = manifest.checksums[extent.name];
      sum = join_checksums(sum, extent.checksum, extent.size);
    }
    if (slice.index == 0 && slice.partition != partitions_.side()) {
      manifest.parts.push_back(slice.extents[0].name);
    }
  }
}

}  // namespace mrmpi
