#include "core/reducer.hpp"

#include <fmt/format.h>

#include "core/job_call.hpp"

namespace mrmpi {

Reducer::Reducer(const Step& step, Merging merging, std::span<const Tally> tallies,
                 const std::vector<bool>& finished, Recorder& recorder)
    : step_(step),
      merging_(std::move(merging)),
      tallies_(tallies),
      finished_(finished),
      recorder_(recorder),
      task_{step.source.files(), step.partitions.parts(), [this] { merging_.poll(0); }} {}

void Reducer::reduce(Slice slice, const SlicePlan& plan,
                     const std::function<void(WrittenSlice)>& on_written) {
  const Partitions partitions = step_.partitions;
  const unsigned attempts = step_.settings.reduce_attempts;
  if (attempts > 1) {
    for (Segment& segment : slice.segments) segment.is_kept = true;
  }
  std::unique_ptr<Groups> groups;
  const auto open = [&] {
    groups.reset();
    groups = merging_.open(attempts > 1 ? slice.segments : std::move(slice.segments), slice.begin);
    groups->serve_job(step_.settings.format, step_.budget.view_bytes);
  };
  open();

  for (std::uint32_t partition = partitions.holding(slice.begin.key);
       std::max(slice.begin, start_of(partitions, partition)) < slice.end; ++partition) {
    if (finished_[partition]) continue;
    const auto [first, count] = plan.slices_of(partitions, partition);
    WrittenSlice written = {partition, static_cast<std::uint32_t>(slice.index - first),
                            static_cast<std::uint32_t>(count)};
    std::uint64_t keys_before = 0;
    const auto work = [&] {
      groups->watch_keys(nullptr);
      if (partitions.need_cuts()) {
        const Place next = start_of(partitions, partition + 1);
        groups->enter(partitions.start(partition), next < slice.end ? next.key : "");
      } else {
        groups->enter(partition);
      }
      keys_before = groups->keys_passed();
      reduce_partition(slice, *groups, written);
    };
    const auto doing = [&] {
      if (groups->keys_passed() == keys_before || step_.settings.map_only) {
        return fmt::format("writing part {}", partition);
      }
      const PaddedView key = groups->key();
      const bool is_side = partition == partitions.side();
      if (is_side && step_.settings.writes_tables) return std::string("listing the documents");
      return fmt::format("reducing the key \"{}\"",
                         printable(is_side ? std::string(key) : step_.job.show_key(key), 100));
    };
    written.counters = call_job(task_, attempts, work, open, doing);
    recorder_.step().counters["failed_attempts"] += task_.attempt;
    on_written(std::move(written));
    task_.poll();
  }
}

void Reducer::reduce_partition(const Slice& slice, Groups& groups, WrittenSlice& written) {
  const Partitions partitions = step_.partitions;
  const auto key_at = [&](const Place& bound, bool is_shared) {
    return is_shared ? std::optional(std::string_view(bound.key).substr(partitions.prefix_bytes()))
                     : std::nullopt;
  };
  const std::unique_ptr<SliceWriter> writer = step_.sink.open(written);
  ReduceTask task = {
      .task = task_,
      .groups = groups,
      .to = writer->destination(),
      .part = written.partition,
      .is_side = written.partition == partitions.side(),
      .shared_first = key_at(slice.begin, written.index > 0 && slice.begins_inside_key),
      .shared_last = key_at(slice.end, written.index + 1 < written.slices),
      .tallies = tallies_};

  const bool is_counted = !task.is_side && !step_.settings.map_only;
  const std::uint64_t keys_before = groups.keys_passed() + (task.shared_first ? 1 : 0);
  const std::uint64_t values_before = groups.values_passed();
  HeavyKeys heavy_keys = recorder_.heavy_keys;
  if (is_counted) {
    groups.watch_keys([&](PaddedView key, std::uint64_t values) {
      return heavy_keys.add(step_.job.show_key(key), values);
    });
  }
  step_.job.run_reduce(task);
  writer->finish();
  if (!is_counted) return;

  Counters& counters = recorder_.step().counters;
  counters["reduce_input_groups"] += std::max(groups.keys_passed(), keys_before) - keys_before;
  counters["reduce_input_records"] += groups.values_passed() - values_before;
  counters["reduce_output_records"] += task.rows;
  recorder_.heavy_keys = std::move(heavy_keys);
}

}  // namespace mrmpi
