#include "sinks/table_sink.hpp"

#include <fmt/format.h>

#include "base/file_writer.hpp"
#include "cluster/world.hpp"
#include "compact/layout.hpp"
#include "compact/table_writer.hpp"
#include "sinks/extent_writer.hpp"

namespace mrmpi {

TableSink::TableSink(std::filesystem::path folder, Partitions partitions, const Settings& settings,
                     PageStore& store)
    : TextSink(std::move(folder), partitions, settings, Codec::none, store) {
  if (partitions.parts() > compact::kMostParts) {
    throw UsageError(
        fmt::format("an index can have {} parts; give fewer --reducers", compact::kMostParts));
  }
}

std::string_view TableSink::extension() const { return compact::kExtension; }

std::vector<std::string> TableSink::names(std::uint32_t partition) const {
  const std::string name = TextSink::names(partition)[0];
  return {name, fmt::format("{}/{}.entries", kMetaFolder, partition)};
}

void TableSink::complete_file(Extent& table, const std::string& list, World& world) const {
  const auto poll = [&] { world.poll(); };
  for (const std::string& name : {table.name, list}) await_name(folder_ / name, poll);
  File file(folder_ / table.name, O_WRONLY);
  file.resize(table.size);  // A run that was killed may have got further.
  Extent rest = {table.name, table.size};
  ExtentWriter writer(rest, std::make_unique<FileWriter>(std::move(file), table.size));
  TextBuffer text(writer);
  compact::complete_table(File::open(folder_ / list), table.size, text, poll);
  text.flush();
  writer.finish();
  table.append(rest);
}

std::uint64_t TableSink::complete(World& world, std::vector<WrittenSlice>& slices) {
  std::vector<std::vector<WrittenSlice>> outgoing(world.size());
  for (const WrittenSlice& slice : slices)
    outgoing[slice.partition % world.size()].push_back(slice);
  std::vector<WrittenSlice> mine = world.all_to_all_items(outgoing);
  std::ranges::sort(mine, {}, [](auto& slice) { return std::pair(slice.partition, slice.index); });

  slices.clear();
  for (const WrittenSlice& slice : mine) {
    if (slice.index > 0) slices.back().extents[0].append(slice.extents[0]);
    if (slice.index == 0)
      slices.push_back({.partition = slice.partition, .extents = {slice.extents[0]}});
  }
  std::uint64_t added = 0;
  world.together([&] {
    for (WrittenSlice& whole : slices) {
      Extent& table = whole.extents[0];
      const std::uint64_t before = table.size;
      complete_file(table, names(whole.partition)[1], world);
      if (whole.partition != partitions_.side()) added += table.size - before;
    }
  });
  return added;
}

}  // namespace mrmpi
