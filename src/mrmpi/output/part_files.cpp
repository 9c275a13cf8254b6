#include "mrmpi/output/part_files.hpp"

#include <fmt/format.h>

#include "mrmpi/base/file.hpp"
#include "mrmpi/hdf5/hdf5.hpp"
#include "mrmpi/output/block_index.hpp"
#include "mrmpi/output/write_behind.hpp"

namespace mrmpi {

namespace {

class FileSink final : public Sink {
 public:
  explicit FileSink(const std::filesystem::path& path) : file_(File::create(path)) {}

  void write(std::string_view bytes) override {
    file_.write_at(written_.size(), bytes);
    written_.add(file_, bytes.size());
  }
  void finish() override { file_.sync_and_close(); }

 private:
  File file_;
  WriteBehind written_;
};

const char* extension_of(Compression compression) {
  if (compression == Compression::none) return "";
  return compression == Compression::gzip ? ".gz" : ".zst";
}

}  // namespace

std::string block_index_name(const std::string& name) {
  return fmt::format("{}/{}.blocks", kMetaFolder, std::filesystem::path(name).filename().string());
}

std::vector<std::string> PartFiles::names(std::uint32_t partition) const {
  const bool is_side = partition == partitions.side();
  if (is_side && side_table.empty()) return {};
  const std::string name = is_side ? fmt::format("{}/{}", kMetaFolder, side_table)
                                   : fmt::format("{}{:05}{}", prefix, partition,
                                                 hdf5 ? kHdf5Extension : extension_of(compression));
  if (block_index && (is_side || can_be_shared())) return {name, block_index_name(name)};
  return {name};
}

std::unique_ptr<Sink> PartFiles::create(std::uint32_t partition, std::span<Extent> extents) const {
  const bool is_side = partition == partitions.side();
  if (hdf5 && !is_side) return mrmpi::hdf5().create_part(folder / extents[0].name);
  return compress_into(text_sink(extents,
                                 [&](std::size_t i) {
                                   return std::make_shared<FileSink>(folder / extents[i].name);
                                 }),
                       is_side ? Compression::none : compression);
}

std::unique_ptr<Sink> PartFiles::text_sink(
    std::span<Extent> extents,
    const std::function<std::shared_ptr<Sink>(std::size_t)>& file) const {
  const auto sink = [&](std::size_t i) {
    return std::make_unique<ExtentSink>(file(i), extents[i], checksums);
  };
  if (extents.size() == 1) return sink(0);
  return std::make_unique<BlockIndexer>(sink(0), sink(1), extents[0].offset);
}

}  // namespace mrmpi
