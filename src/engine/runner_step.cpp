#include <numeric>

#include "base/totals.hpp"
#include "cluster/world.hpp"
#include "engine/judge_input.hpp"
#include "engine/map_only.hpp"
#include "engine/parts.hpp"
#include "engine/runner.hpp"
#include "files/compress.hpp"
#include "sinks/hdf5_sink.hpp"
#include "sinks/pair_sink.hpp"
#include "sinks/row_sink.hpp"
#include "sinks/table_sink.hpp"

// One step of a command: its checkpoint, budget, source and sink.

namespace mrmpi {

namespace {

/// The name of the job's class, without namespaces or template arguments.
std::string name_of(const AnyJob& job) {
  std::string name = job.declaration.name;
  name.resize(std::min(name.find('<'), name.size()));
  return name.substr(name.rfind(':') + 1);
}

OptionValues values_of(const Options& options) {
  OptionValues values;
  for (const Option& option : options) {
    values[option.name.substr(option.name.find_first_not_of('-'))] = option.values();
  }
  return values;
}

}  // namespace

struct Runner::Running : StepPlan {
  std::size_t index;
  Partitions partitions;
  std::filesystem::path folder;
  std::shared_ptr<StepOutcome> outcome = std::make_shared<StepOutcome>();
  /// Set if it keeps its rows, and no checkpoint does.
  std::shared_ptr<Blob> blob{};
  std::unique_ptr<Source> kept_source{};
  /// In a map-only run, each part's first split.
  std::vector<std::uint64_t> part_starts{};
  /// This rank's share of the job's counters.
  Counters counters{};

  /// Collective.
  Source& source() {
    if (!files && !kept_source) kept_source = open_kept();
    return files ? *files : *kept_source;
  }
};

std::shared_ptr<StepOutcome> Runner::run_step(StepPlan plan) {
  finish_last_step();
  const Settings& settings = plan.settings;
  const std::size_t index = manifest_.steps.size();
  const std::uint32_t parts = settings.parts > 0 ? settings.parts : usual_parts_;
  const std::filesystem::path folder = workspace_.value().result(index, plan.output);
  Running step = {std::move(plan), index, Partitions(parts, settings.total_order), folder};
  StepOutcome& outcome = *step.outcome;
  outcome.step = index;
  outcome.parts = parts;
  step_name_ = name_of(step.job);
  recorder_.begin_step({.name = step_name_,
                        .reads_files = step.files != nullptr,
                        .writes_files = step.output.has_value()});
  if (step.files && has_part_per_split(settings)) {
    step.part_starts.resize(parts);
    std::iota(step.part_starts.begin(), step.part_starts.end(), 0);
  } else if (settings.map_only) {
    step.part_starts = MapOnly::first_splits(step.source(), parts);
  }

  open_checkpoint(step);
  const std::optional<FinishedStep> finished =
      checkpoint_ && checkpoint_->resumed ? read_finished(world_, *checkpoint_) : std::nullopt;
  if (finished) {
    if (world_.is_root()) step.counters = finished->counters;
    outcome.size = finished->size;
    outcome.is_sorted = finished->is_sorted;
    if (step.files) workspace_.value().remove_copies();
    if (step.output) {
      PageStore none(0, {});
      describe(step, *make_sink(step, none),
               restore_finished(world_, *checkpoint_, parts, !settings.side_table.empty()));
    }
  } else {
    execute(step);
  }

  outcome.counters = recorder_.end_step(step.counters);
  if (checkpoint_ && !finished) unsaved_ = {outcome.counters, outcome.size, outcome.is_sorted};
  outcome.totals = Totals::take_from(outcome.counters);
  outcome.checkpoint = checkpoint_;
  if (!step.output) keeping().add(step.outcome);
  manifest_.steps.emplace_back(std::exchange(step_name_, {}), outcome.counters);
  return step.outcome;
}

void Runner::finish_last_step() {
  if (checkpoint_ && unsaved_) save_finished(world_, *checkpoint_, *unsaved_);
  unsaved_.reset();
  keeping().drop_unused();
}

void Runner::open_checkpoint(const Running& step) {
  if (checkpoint_ && checkpoint_->has_grown) use_.saved_work = true;
  checkpoint_ = workspace_.value().prepare(step.index, step.output, [&](Identity& identity) {
    contents_.identify(own_, step.settings, identity);
    identity["the step"] = hash_bytes(step.job.declaration.name + step.output.value_or("/"));
    identity["--reducers"] = usual_parts_;
    identity["where the parts start"] = hash_bytes(pack(step.part_starts), step.partitions.parts());
    identity["the input (its names, sizes or times)"] = step.files ? step.files->fingerprint() : 0;
  });
  use_.resumed = use_.resumed || (checkpoint_ && checkpoint_->resumed);
  use_.started_over = use_.started_over || (checkpoint_ && checkpoint_->started_over);
}

void Runner::execute(Running& step) {
  Workspace& workspace = workspace_.value();
  const Settings& settings = step.settings;
  const Site site = workspace.site(step.index);
  Source& source = step.source();
  if (!step.output && !checkpoint_) {
    world_.together([&] { step.blob = std::make_shared<Blob>(keeping().store(site.scratch)); });
  }

  const std::uint32_t parts = step.partitions.parts();
  Budget budget = plan_budget(settings,
                              source.memory_bytes() + keeping().held_bytes() + driver_bytes +
                                  parts * kPartBytes +
                                  (step.output ? compressor_bytes(config_.compression) : 0),
                              source.bundles(1), world_.size());
  // Kept pairs are mapped where they are reduced, so even a small part is spread over the ranks.
  if (step.keep != nullptr) budget.least_slicing_gain = 0;
  if (config_.adjust_budget) config_.adjust_budget(budget);

  std::optional<PageStore> store;
  std::unique_ptr<Sink> sink;
  std::unique_ptr<MapOnly> map_only;
  world_.together([&] {
    sink = make_sink(step, store.emplace(budget.store_bytes, site.scratch));
    if (settings.map_only) map_only = std::make_unique<MapOnly>(step.job, step.part_starts);
    for (const std::string& warning : settings.warnings) recorder_.warn(warning);
    step.job.start_job(site);
  });
  if (step.output) {
    workspace.check_names(dynamic_cast<TextSink&>(*sink),
                          settings.side_table.empty() ? parts : step.partitions.end(),
                          *step.output);
  }

  const Step work = {
      map_only ? *map_only : step.job,      settings, source, *sink, step.partitions, budget,
      checkpoint_ ? &*checkpoint_ : nullptr};
  StepResult result = mrmpi::run_step(world_, recorder_, work, *store, [&](const MapFacts& facts) {
    judge_input(world_, recorder_, work, facts, config_.max_skipped_percent);
    if (step.files) workspace.remove_copies();
  });
  if (map_only) recorder_.step().counters["map_output_records"] = map_only->lines();
  step.counters = std::move(result.counters);
  if (step.output) return describe(step, *sink, std::move(result.slices));

  const Kept& rows =
      step.outcome->rows.emplace(world_, result.slices, parts, step.blob, step.folder);
  for (const Chunk& chunk : rows.chunks) step.outcome->size += chunk.size;
  step.outcome->is_sorted = rows.is_sorted;
}

std::unique_ptr<Sink> Runner::make_sink(const Running& step, PageStore& store) const {
  const KeepingPlace place = {step.blob.get(), step.folder};
  if (step.keep != nullptr) return std::make_unique<PairSink>(step.keep, place);
  if (step.next != nullptr) return std::make_unique<RowSink>(*step.next, store, place);
  if (step.settings.writes_tables) {
    return std::make_unique<TableSink>(step.folder, step.partitions, step.settings, store);
  }
  if (config_.hdf5) {
    return std::make_unique<Hdf5Sink>(step.folder, step.partitions, step.settings, store,
                                      config_.arguments, values_of(own_));
  }
  return std::make_unique<TextSink>(step.folder, step.partitions, step.settings,
                                    config_.compression, store);
}

void Runner::describe(const Running& step, Sink& sink, std::vector<WrittenSlice> slices) {
  auto& parts = dynamic_cast<TextSink&>(sink);
  recorder_.step().counters["bytes_written"] += parts.complete(world_, slices);
  slices = world_.gather_items(slices);
  report_.parts += step.partitions.parts();
  Manifest& manifest = (outputs_[step.output.value()] = {step.index}).manifest;
  world_.on_root([&] {
    manifest.job = manifest_.job;
    manifest.properties = step.settings.properties;
    manifest.properties["input_root"] = step.files ? step.files->files().root() : "";
    parts.describe(std::move(slices), manifest);
  });
}

}  // namespace mrmpi
