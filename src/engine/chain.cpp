#include "engine/chain.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/hash.hpp"
#include "cluster/launch.hpp"
#include "cluster/world.hpp"
#include "core/schedule.hpp"
#include "core/step.hpp"
#include "engine/identity.hpp"
#include "engine/judge_input.hpp"
#include "engine/map_only.hpp"
#include "engine/parts.hpp"
#include "engine/workspace.hpp"
#include "files/compress.hpp"
#include "report/wording.hpp"
#include "sinks/hdf5_sink.hpp"
#include "sinks/row_sink.hpp"
#include "sinks/table_sink.hpp"
#include "sources/file_source.hpp"
#include "sources/joint_source.hpp"
#include "sources/row_source.hpp"

namespace mrmpi {

namespace {

/// The share of --memory that holds the rows between two steps.
constexpr std::uint64_t kRowsShare = 8;

/// The rows that one step leaves on this rank for the next.
struct KeptRows {
  KeptRows(std::uint64_t memory_bytes, const std::filesystem::path& scratch)
      : store(memory_bytes / kRowsShare, scratch) {}

  PageStore store;
  std::shared_ptr<Blob> blob = std::make_shared<Blob>(store);
};

OptionValues option_values(const Chain& jobs) {
  OptionValues values;
  for (const auto& job : jobs) {
    for (const Option& option : job->options()) {
      values[option.name.substr(option.name.find_first_not_of('-'))] = option.values();
    }
  }
  return values;
}

/// Runs a chain's jobs one by one. All its functions are collective.
class ChainRunner {
 public:
  ChainRunner(World& world, const Chain& jobs, const Config& config)
      : world_(world), jobs_(jobs), config_(config), recorder_(world, config.quiet) {
    report_.job = manifest_.job = config.command;
    report_.arguments = config.arguments;
    report_.output = config.output;
  }

  Report run() {
    world_.on_stop(StopPolicy::ignore);
    report_.memory_bytes = config_.memory_bytes ? *config_.memory_bytes : default_memory(world_);
    world_.together([&] {
      for (const auto& job : jobs_) configure(*job);
    });
    Workspace workspace(world_, config_, identify_command(config_, jobs_), report_.memory_bytes);
    try {
      open_input(workspace);
      for (std::size_t step = 0; step < jobs_.size(); ++step) run_step(step, workspace);
      recorder_.gather(report_);
      workspace.publish(jobs_.size() - 1, std::move(manifest_), report_);
    } catch (const Error& error) {
      if (checkpoint_ && checkpoint_->has_grown) use_.saved_work = true;
      const std::size_t step = manifest_.steps.size();
      const bool names_step = jobs_.size() > 1 && step < jobs_.size() && source_;
      throw workspace.abandon(
          names_step ? Error(fmt::format("step {}, {}: {}", step + 1, name_of(step), error.what()),
                             error.status())
                     : error,
          use_);
    }
    return std::move(report_);
  }

 private:
  [[nodiscard]] std::string name_of(std::size_t step) const {
    const std::string& name = jobs_[step]->declaration.name;
    const std::size_t scope = name.rfind(':', name.find('<'));
    return name.substr(scope == std::string::npos ? 0 : scope + 1);
  }

  void configure(AnyJob& job) {
    const bool is_last = &job == jobs_.back().get();
    Settings defaults;
    defaults.memory_bytes = report_.memory_bytes;
    defaults.job_bytes = report_.memory_bytes / 16;
    defaults.map_only = is_last && config_.reducers == 0;
    defaults.columns = is_last && config_.hdf5;
    defaults.properties["encoding"] = jobs_.size() == 1 ? config_.input.encoding : "";
    const Settings& settings = settings_.emplace_back(job.make_settings(defaults));

    if (settings.combines_splits && !settings.side_table.empty()) {
      throw Error("a job can't have both combines_splits and a side_table");
    }
    if (settings.writes_tables &&
        (settings.map_only || config_.hdf5 || config_.compression != Codec::none)) {
      throw UsageError("this index has one form; leave out --compress, --format and --reducers 0");
    }
  }

  void fit_jobs(const FileTable& files) {
    world_.together([&] {
      for (std::size_t step = 0; step < jobs_.size(); ++step) {
        jobs_[step]->fit_to_input(step == 0 ? &files : nullptr, settings_[step]);
        if (settings_[step].map_only) MapOnly::adapt(settings_[step]);
      }
    });
    report_.read_as = settings_[0].read_as;
    if (const FileTable::Facts& facts = files.facts(); facts.binary_count > 0) {
      recorder_.warn(fmt::format("left out {} with no text, the first {}",
                                 format_count(facts.binary_count, "binary file"),
                                 printable(facts.first_binary)));
    }
  }

  void open_input(Workspace& workspace) {
    recorder_.begin_phase("list");
    const Settings& settings = settings_[0];
    InputOptions input = config_.input;
    world_.together([&] { jobs_[0]->claim_inputs(input.paths, settings_[0]); });
    input.roots = settings.own_input.roots;
    input.output = config_.output;
    input.memory_bytes = report_.memory_bytes;
    input.copies = workspace.copies();
    input.on_decoding = [&](std::uint64_t bytes) { recorder_.begin_phase("decode", bytes); };
    input.must_last = config_.checkpoint;
    input.questions = {settings.keep_whole, settings.form_of};
    input.keeps_repeats = settings.hadoop.has_value();
    input.reads_subfolders = !settings.hadoop || settings.hadoop->reads_subfolders;
    FileTable table = list_inputs(world_, input);
    fit_jobs(table);
    auto files = std::make_unique<FileSource>(world_, std::move(table), settings);
    report_.input_files = files->files().size();
    report_.hidden_files = files->files().hidden_count();

    const std::uint32_t wanted =
        wanted_parts(*files, settings, config_.reducers, world_.size(), report_.memory_bytes);
    parts_ = workspace.start(files->files(), wanted);
    if (has_part_per_split(settings)) parts_ = wanted;
    report_.parts = parts_;
    report_.hints = idle_rank_hints(*files, settings, parts_, world_.size());
    source_ = std::make_unique<JointSource>(std::move(files), settings.own_input);
  }

  void run_step(std::size_t index, Workspace& workspace) {
    const Settings& settings = settings_[index];
    const bool is_last = index + 1 == jobs_.size();
    const Partitions partitions(parts_);
    const Site site = workspace.site(index);
    recorder_.begin_step(name_of(index));

    const std::uint64_t row_stores = (index > 0 ? 1 : 0) + (is_last ? 0 : 1);
    Budget budget =
        plan_budget(settings,
                    source_->memory_bytes() + row_stores * report_.memory_bytes / kRowsShare +
                        parts_ * kPartBytes + (is_last ? compressor_bytes(config_.compression) : 0),
                    source_->bundles(1), world_.size());
    if (config_.adjust_budget) config_.adjust_budget(budget);
    std::vector<std::uint64_t> part_starts =
        settings.map_only ? map_only_parts(index) : std::vector<std::uint64_t>();
    open_checkpoint(index, workspace, hash_bytes(pack(part_starts)));

    std::optional<PageStore> store;
    std::unique_ptr<KeptRows> rows;
    std::unique_ptr<Sink> sink;
    std::unique_ptr<MapOnly> map_only;
    world_.together([&] {
      store.emplace(budget.store_bytes, site.scratch);
      if (!is_last) rows = std::make_unique<KeptRows>(report_.memory_bytes, site.scratch);
      sink = make_sink(index, workspace.result(index), *store, rows.get());
      if (settings.map_only)
        map_only = std::make_unique<MapOnly>(*jobs_[index], std::move(part_starts));
      for (const std::string& warning : settings.warnings) recorder_.warn(warning);
      jobs_[index]->start_job(site);
    });
    auto* const parts = dynamic_cast<TextSink*>(sink.get());
    if (parts != nullptr) {
      workspace.check_names(*parts, settings.side_table.empty() ? parts_ : partitions.end());
    }

    const Step step = {
        map_only ? *map_only : *jobs_[index], settings, *source_, *sink, partitions, budget,
        checkpoint_ ? &*checkpoint_ : nullptr};
    StepResult result =
        mrmpi::run_step(world_, recorder_, step, *store, [&](const MapFacts& facts) {
          judge_input(world_, recorder_, step, facts, config_.max_skipped_percent);
          workspace.remove_copies();
        });
    if (map_only) recorder_.step().counters["map_output_records"] = map_only->lines();

    Counters counters;
    for (const Counters& each : world_.gather_items<Counters>({result.counters})) {
      add_counters(counters, each);
    }
    recorder_.pass_on_warnings(counters);
    manifest_.steps.emplace_back(name_of(index), counters);
    if (parts != nullptr) return describe(*parts, std::move(result.slices));
    source_ = std::make_unique<RowSource>(world_, settings_[index + 1], parts_, result.slices,
                                          rows->blob, rows->store, workspace.result(index));
    rows_ = std::move(rows);
  }

  void open_checkpoint(std::size_t index, Workspace& workspace, std::uint64_t parts_hash) {
    if (checkpoint_ && checkpoint_->has_grown) use_.saved_work = true;
    const std::uint64_t previous_seed = checkpoint_ ? checkpoint_->seed : 0;
    checkpoint_ = workspace.prepare(index, [&](Identity& identity) {
      identify_contents(*jobs_[index], settings_[index], identity);
      identity["--reducers"] = parts_;
      identity["where the parts start"] = parts_hash;
      identity["the input (its names, sizes or times)"] = source_->fingerprint() + previous_seed;
    });
    report_.resumed = use_.resumed = use_.resumed || (checkpoint_ && checkpoint_->resumed);
    use_.started_over = use_.started_over || (checkpoint_ && checkpoint_->started_over);
  }

  std::unique_ptr<Sink> make_sink(std::size_t index, const std::filesystem::path& folder,
                                  PageStore& store, KeptRows* rows) const {
    if (rows != nullptr) {
      return std::make_unique<RowSink>(settings_[index + 1], store, *rows->blob,
                                       config_.checkpoint ? folder : "");
    }
    if (settings_[index].writes_tables)
      return std::make_unique<TableSink>(folder, Partitions(parts_), settings_[index], store);
    if (config_.hdf5) {
      return std::make_unique<Hdf5Sink>(folder, Partitions(parts_), settings_[index], store,
                                        config_.arguments, option_values(jobs_));
    }
    return std::make_unique<TextSink>(folder, Partitions(parts_), settings_[index],
                                      config_.compression, store);
  }

  [[nodiscard]] std::vector<std::uint64_t> map_only_parts(std::size_t index) const {
    if (index > 0 || !settings_[0].hadoop) return MapOnly::first_splits(*source_, parts_);
    std::vector<std::uint64_t> firsts(parts_);
    std::iota(firsts.begin(), firsts.end(), 0);
    return firsts;
  }

  void describe(TextSink& sink, std::vector<WrittenSlice> slices) {
    recorder_.step().counters["bytes_written"] += sink.complete(world_, slices);
    slices = world_.gather_items(slices);
    world_.on_root([&] {
      manifest_.properties = settings_.back().properties;
      manifest_.properties["input_root"] = source_->files().root();
      sink.describe(std::move(slices), manifest_);
    });
  }

  World& world_;
  const Chain& jobs_;
  const Config& config_;
  std::vector<Settings> settings_;
  Recorder recorder_;
  Report report_;
  Manifest manifest_;
  std::uint32_t parts_ = 0;
  CheckpointUse use_;

  // Of the present step. The source reads the rows, so it must go first.
  std::unique_ptr<KeptRows> rows_;
  std::unique_ptr<Source> source_;
  std::optional<Checkpoint> checkpoint_;
};

}  // namespace

Report run_chain(World& world, const Chain& jobs, const Config& config) {
  return ChainRunner(world, jobs, config).run();
}

}  // namespace mrmpi
