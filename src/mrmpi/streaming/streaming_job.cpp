#include "mrmpi/streaming/streaming_job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "mrmpi/base/error.hpp"
#include "mrmpi/input/block_reader.hpp"
#include "mrmpi/streaming/aggregate.hpp"

namespace mrmpi::streaming {

void StreamingJob::configure(Setup& setup) {
  if (setup.columns) throw UsageError("streaming writes lines of text; leave out --format hdf5");
  plan_ = std::make_unique<Plan>(flags_, setup.map_only);
  const Plan& plan = *plan_;
  setup.records = Records::line_blocks;
  setup.part_prefix = "part-";
  setup.watched_files = plan.files.watched();
  if (plan.whole_files) setup.keep_whole = [](std::string_view /*head*/) { return true; };
  if (!plan.parts_are_sorted()) setup.properties["key_order"] = "fields";
  if (!plan.ignored.empty()) {
    setup.warnings.push_back(fmt::format("these have no effect here, and are ignored: {}",
                                         fmt::join(plan.ignored, ", ")));
  }

  const bool aggregates = plan.reducer.kind == Role::Kind::aggregate;
  if (aggregates) {
    setup.combine_with(merge_aggregates);
  } else if (plan.reducer.kind != Role::Kind::command) {
    setup.slicing = Slicing::between_keys;
  }
  setup.format.text_keys = !aggregates && !plan.codec.comparator;
  if (aggregates || plan.codec.comparator || plan.codec.partitioner) {
    setup.partition_with([&plan, aggregates](PaddedView key, std::uint32_t parts) {
      return plan.codec.part_of_encoded(aggregates ? aggregate_name(key) : key, parts);
    });
  }
  budget_memory(setup);
}

void StreamingJob::budget_memory(Setup& setup) {
  constexpr std::uint64_t kSmallBuffers = 2 * kMiB;
  constexpr std::uint64_t kMostForCombiner = 256 * kMiB;
  const std::uint64_t line_bytes = std::min(setup.memory_bytes / 32, kLineLimitBytes);
  plan_->children.line_bytes = line_bytes;
  // A line is held as it is read, and once or twice more if it is encoded.
  setup.job_bytes = kSmallBuffers + 3 * line_bytes;
  if (plan_->combiner.kind != Role::Kind::identity) {
    combiner_bytes_ = std::min(setup.memory_bytes / 4, kMostForCombiner);
    setup.job_bytes += combiner_bytes_ + line_bytes;
  }
  const bool copies_input =
      plan_->input.kind == InputFormat::Kind::xml || plan_->mapper.kind != Role::Kind::command;
  if (copies_input) setup.record_cost = 6;
}

void StreamingJob::start_job(const Site& site) {
  tasks_ = std::make_unique<Tasks>(*plan_, site, combiner_bytes_);
}

void StreamingJob::start_split(Emitter& out) {
  reader_ = std::make_unique<PairReader>(plan_->input, plan_->children.line_bytes);
  if (plan_->input.kind != InputFormat::Kind::n_lines) steps_ = tasks_->map(out, out.split().begin);
}

void StreamingJob::map(const Record& block, Emitter& out) {
  const Role& mapper = plan_->mapper;
  if (plan_->input.kind == InputFormat::Kind::text && mapper.kind == Role::Kind::command &&
      !mapper.protocol.sends_keys) {
    return dynamic_cast<CommandStep&>(*steps_).add_lines(block.text);
  }
  reader_->read(block, [&](PaddedView key, PaddedView value) {
    if (!steps_) steps_ = tasks_->map(out, parse_hadoop_number<std::uint64_t>(key).value_or(0));
    steps_->add(key, value);
    if (++pairs_ == plan_->input.lines_per_map) finish_steps();
  });
}

void StreamingJob::reduce(Key key, Values& values, Output& out) {
  if (!steps_) steps_ = tasks_->reduce(out);
  const PairCodec& codec = plan_->codec;
  for (const PaddedView value : values) {
    const Pair pair = codec.decode({key, value});
    steps_->add(pair.key, pair.value);
  }
}

void StreamingJob::finish_steps() {
  pairs_ = 0;
  if (const Steps steps = std::move(steps_)) steps->finish();
}

std::string StreamingJob::show_key(PaddedView key) const {
  const std::optional<KeyFields>& comparator = plan_->codec.comparator;
  return comparator ? comparator->describe(key) : std::string(key);
}

}  // namespace mrmpi::streaming
