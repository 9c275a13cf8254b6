#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/limits.hpp"
#include "mrmpi/job.hpp"
#include "streaming/aggregate.hpp"
#include "streaming/tasks.hpp"

namespace mrmpi::streaming {

namespace {

/// Runs a Hadoop Streaming job: a mapper and a combiner for each split, and a reducer for each part
/// that has keys. Destroying it kills any that still run.
class StreamingJob final : public Job<std::string, std::string> {
  Options options() override { return flags_.options(); }
  Arguments translate(Arguments arguments) override { return flags_.take_from(arguments); }

  void configure(Setup& setup) override {
    if (setup.columns) throw UsageError("streaming writes lines of text; leave out --format hdf5");
    plan_ = std::make_unique<Plan>(flags_, setup.map_only);
    const Plan& plan = *plan_;
    setup.records = Records::line_blocks;
    setup.hadoop = plan.input.splitting;
    setup.split_bytes = plan.input.split_bytes;
    setup.map_attempts = plan.mapper.attempts;
    setup.reduce_attempts = plan.reducer.attempts;
    setup.watched_files = plan.files.watched();
    setup.properties["key_order"] = "fields";
    if (!plan.ignored.empty()) {
      setup.warnings.push_back(fmt::format("these have no effect here, and are ignored: {}",
                                           fmt::join(plan.ignored, ", ")));
    }

    const bool aggregates = plan.reducer.kind == Role::Kind::aggregate;
    setup.combines_splits = aggregates || plan.combiner.kind != Role::Kind::identity;
    if (!aggregates && plan.reducer.kind != Role::Kind::command) {
      setup.slicing = Slicing::between_keys;
    }
    setup.format.keeps_views = false;
    setup.format.text_keys = !aggregates && !plan.codec.comparator;
    setup.total_order = plan.codec.total_order;
    if (!plan.codec.total_order &&
        (aggregates || plan.codec.comparator || plan.codec.partitioner)) {
      setup.partition_with([&plan, aggregates](PaddedView key, std::uint32_t parts) {
        return plan.codec.part_of_encoded(aggregates ? aggregate_name(key) : key, parts);
      });
    }

    // A line is held as it is read, and once or twice more if it is encoded.
    constexpr std::uint64_t kSmallBuffers = 2 * kMiB;
    plan_->children.line_bytes = std::min(setup.memory_bytes / 32, kLineLimitBytes);
    setup.job_bytes = kSmallBuffers + 3 * plan.children.line_bytes;
    if (plan.input.kind == InputFormat::Kind::xml || plan.mapper.kind != Role::Kind::command) {
      setup.record_cost = 6;
    }
  }

  void start_job(const Site& site) override {
    tasks_ = std::make_unique<Tasks>(*plan_, site, guardian_);
  }

  void start_split(Emitter& out) override {
    steps_.reset();
    reader_ = std::make_unique<PairReader>(plan_->input, plan_->children.line_bytes);
    steps_ = tasks_->map(out);
  }

  void map(const Record& block, Emitter& /*out*/) override {
    const Role& mapper = plan_->mapper;
    if (plan_->input.kind == InputFormat::Kind::lines && mapper.kind == Role::Kind::command &&
        !mapper.protocol.sends_keys) {
      return dynamic_cast<CommandStep&>(*steps_).add_lines(block.text);
    }
    reader_->read(block, [&](PaddedView key, PaddedView value) { steps_->add(key, value); });
  }

  void finish_split(Emitter& /*out*/) override { finish_steps(); }

  void combine_split(Pairs& pairs, Emitter& out) override {
    if (plan_->reducer.kind == Role::Kind::aggregate) {
      return pairs.for_each([&](Key key, Values& values) {
        std::string total;
        for (const PaddedView value : values) add_aggregate(total, value);
        out.emit(key, total);
      });
    }
    steps_ = tasks_->combine(out);
    pairs.for_each([&](Key key, Values& values) { pass_on(key, values); });
    finish_steps();
  }

  void start_part(Output& /*out*/) override { steps_.reset(); }

  void reduce(Key key, Values& values, Output& out) override {
    if (!steps_) steps_ = tasks_->reduce(out);
    pass_on(key, values);
  }

  void finish_part(Output& /*out*/) override { finish_steps(); }

  void pass_on(Key key, Values& values) {
    const PairCodec& codec = plan_->codec;
    for (const PaddedView value : values) {
      if (codec.comparator) {
        const Pair pair = PairCodec::decode(value);
        steps_->add(pair.key, pair.value);
      } else {
        steps_->add(key, value);
      }
    }
  }

  void finish_steps() {
    if (const Steps steps = std::move(steps_)) steps->finish();
    tasks_->finish();
  }

  [[nodiscard]] std::string show_key(PaddedView key) const override {
    const std::optional<KeyFields>& comparator = plan_->codec.comparator;
    return comparator ? comparator->describe(key) : std::string(key);
  }

  Guardian guardian_;
  Flags flags_;
  std::unique_ptr<Plan> plan_;
  std::unique_ptr<Tasks> tasks_;
  std::unique_ptr<PairReader> reader_;
  /// The present attempt's steps. After a failure they stay until the next attempt starts.
  Steps steps_;
};

MRMPI_JOB("streaming", "Run a Hadoop Streaming job; Hadoop's flags take one dash or two",
          StreamingJob);

}  // namespace

}  // namespace mrmpi::streaming
