#include "mrmpi/reduce/reducer.hpp"

#include <fmt/format.h>

#include "mrmpi/api/job_call.hpp"
#include "mrmpi/exchange/slices.hpp"

namespace mrmpi {

namespace {

class BlobSink final : public Sink {
 public:
  explicit BlobSink(Blob& blob) : blob_(blob) {}
  void write(std::string_view bytes) override { blob_.append(bytes); }
  void finish() override {}

 private:
  Blob& blob_;
};

/// The reduce of a map-only run, whose values are its text.
void copy_values(Groups& groups, TextBuffer& out) {
  while (groups.next_key()) {
    for (ValueList list; !(list = ValueList(groups.next_in_key())).empty();) {
      while (!list.empty()) out << list.take_string();
    }
  }
}

}  // namespace

void Reducer::reduce(const Slice& slice, Groups& groups) {
  const Partitions partitions = parts.partitions;
  for (std::uint32_t partition = partitions.of(slice.begin.key);
       std::max(slice.begin, start_of(partitions, partition)) < slice.end; ++partition) {
    const std::vector<std::string> names = parts.names(partition);
    if (finished[partition] || names.empty()) continue;
    WrittenSlice written = {.partition = partition, .extents = {}, .counters = {}};
    for (const std::string& name : names) written.extents.push_back({name});

    if (start_of(partitions, partition) < slice.begin) {
      auto tail = std::make_unique<Blob>(store);
      BlobSink sink(*tail);
      written.counters = reduce_partition(partition, slice, groups, sink);
      shared.push_back({slice.index, std::move(written), std::move(tail)});
      continue;
    }
    written.counters =
        reduce_partition(partition, slice, groups, *parts.create(partition, written.extents));
    for (Extent& extent : written.extents) {
      extent.size = std::filesystem::file_size(parts.folder / extent.name);
    }
    if (slice.end < start_of(partitions, partition + 1)) {
      shared.push_back({slice.index, std::move(written), nullptr});
    } else {
      on_written(written);
    }
    poll();
  }
}

Counters Reducer::reduce_partition(std::uint32_t partition, const Slice& slice, Groups& groups,
                                   Sink& sink) {
  const bool is_side = partition == parts.partitions.side();
  const Output::SharedKeys shared_keys = {
      slice.begins_inside_key ? slice.begin.key : std::string_view(), slice.end.key};
  Counters counters;
  TextBuffer text(sink);
  auto* const columns = dynamic_cast<Columns*>(&sink);
  Output out(Context(files, parts.partitions.parts(), counters, poll), partition, groups,
             shared_keys, tallies, text, columns);

  groups.watch_keys(nullptr);
  groups.enter(partition);
  const std::uint64_t keys_before = groups.keys_passed();
  const std::uint64_t values_before = groups.values_passed();
  const auto doing = [&] {
    if (groups.keys_passed() == keys_before || map_only) {
      return fmt::format("writing {}", parts.names(partition)[0]);
    }
    const std::string key = is_side ? std::string(groups.key()) : job.show_key(groups.key());
    return fmt::format("reducing the key \"{}\"", printable(key, 100));
  };
  if (map_only) {
    copy_values(groups, text);
  } else if (is_side) {
    explain_failure([&] { job.on_side_keys(groups, out); }, doing);
  } else {
    groups.watch_keys([&](PaddedView key, std::uint64_t count) {
      return heavy_keys.add(job.show_key(key), count);
    });
    explain_failure(
        [&] {
          job.start_part(out);
          job.on_keys(groups, out);
          job.finish_part(out);
        },
        doing);
    if (columns != nullptr && columns->empty()) job.on_empty_part(*columns);
    const bool began_earlier =
        slice.begins_inside_key && parts.partitions.of(slice.begin.key) == partition;
    const std::uint64_t passed = groups.keys_passed() - keys_before;
    keys += passed - (began_earlier && passed > 0 ? 1 : 0);
    values += groups.values_passed() - values_before;
    lines += out.lines();
  }
  text.flush();
  sink.finish();
  return counters;
}

}  // namespace mrmpi
