#include "mrmpi/engine/engine.hpp"

#include "mrmpi/base/archive.hpp"
#include "mrmpi/cluster/launch.hpp"
#include "mrmpi/engine/identity.hpp"
#include "mrmpi/engine/stage.hpp"
#include "mrmpi/engine/workspace.hpp"
#include "mrmpi/hdf5/hdf5.hpp"
#include "mrmpi/input/shares.hpp"
#include "mrmpi/map/map_only.hpp"

namespace mrmpi {

namespace {

Settings settings_of(AnyJob& job, std::uint64_t memory_bytes, bool map_only, bool columns) {
  Settings defaults;
  defaults.memory_bytes = memory_bytes;
  defaults.job_bytes = memory_bytes / 16;
  defaults.map_only = map_only;
  defaults.columns = columns;
  Settings settings = job.make_settings(defaults);
  if (settings.part_prefix.empty()) settings.part_prefix = map_only ? "part-m-" : "part-r-";
  if (map_only) {
    settings.format = MapOnlyText::format();
    settings.slicing = Slicing::between_values;
    settings.side_table.clear();
    settings.block_index = false;
    settings.properties["key_order"] = "input";
  }
  return settings;
}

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
    report_.job = config.command;
    report_.arguments = config.arguments;
    report_.output = config.output;
  }

  Report run() {
    world_.on_stop(StopPolicy::ignore);
    report_.memory_bytes = config_.memory_bytes ? *config_.memory_bytes : default_memory(world_);
    world_.together([&] {
      for (const auto& job : jobs_) {
        const bool is_last = job == jobs_.back();
        settings_.push_back(settings_of(*job, report_.memory_bytes,
                                        is_last && config_.reducers == 0, is_last && config_.hdf5));
      }
    });
    Workspace workspace(world_, config_);
    try {
      Manifest manifest;
      for (std::size_t index = 0; index < jobs_.size(); ++index) {
        manifest = run_job(index, workspace, manifest);
      }
      recorder_.gather(report_);
      workspace.publish(jobs_.size() - 1, std::move(manifest), report_);
    } catch (const Error& error) {
      throw workspace.abandon(error, {report_.resumed, started_over_, recorder_.saved_work});
    }
    return std::move(report_);
  }

 private:
  FileTable list(std::size_t index, Workspace& workspace, const Manifest& previous) {
    recorder_.begin_phase("list");
    InputOptions input;
    if (index == 0) {
      input = config_.input;
      input.output = config_.output;
    } else {
      for (const std::string& part : unpack<Names>(world_.broadcast(pack(previous.parts)))) {
        input.paths.push_back(workspace.result(index - 1) / part);
      }
    }
    input.memory_bytes = report_.memory_bytes;
    input.keep_whole = settings_[index].keep_whole;
    FileTable files = list_inputs(world_, input);
    if (index == 0) {
      workspace.accept_inputs(files);
      report_.input_files = files.size();
      report_.hidden_files = files.hidden_count();
    }
    return files;
  }

  Checkpoint open(std::size_t index, const Workspace& workspace, const FileTable& files,
                  std::uint32_t parts) {
    const std::filesystem::path folder = workspace.checkpoint(index);
    Checkpoint opened;
    world_.on_root([&] {
      const Identity identity =
          identify(config_, *jobs_[index], settings_[index], files, previous_seed_);
      make_folder(folder.parent_path());
      opened = open_checkpoint(folder, identity, parts, config_.reducers > 0);
      if (!opened.resumed) std::filesystem::remove_all(workspace.result(index));
    });
    opened = unpack<Checkpoint>(world_.broadcast(pack(opened)));
    opened.folder = folder;
    previous_seed_ = opened.seed;
    started_over_ = started_over_ || opened.started_over;
    report_.resumed = report_.resumed || opened.resumed;
    return opened;
  }

  Manifest run_job(std::size_t index, Workspace& workspace, const Manifest& previous) {
    const Settings& settings = settings_[index];
    const bool is_last = index + 1 == jobs_.size();
    const FileTable files = list(index, workspace, previous);

    const std::uint64_t usual_parts = index == 0 ? world_.size() : report_.parts;
    auto parts = config_.reducers > 0 ? *config_.reducers : static_cast<std::uint32_t>(usual_parts);
    std::optional<Checkpoint> checkpoint;
    if (config_.checkpoint) parts = checkpoint.emplace(open(index, workspace, files, parts)).parts;
    report_.parts = parts;
    const PartFiles part_files = {.folder = workspace.result(index),
                                  .partitions = Partitions(parts),
                                  .prefix = settings.part_prefix,
                                  .compression = is_last ? config_.compression : Compression::none,
                                  .side_table = settings.side_table,
                                  .block_index = settings.block_index,
                                  .hdf5 = settings.columns,
                                  .checksums = config_.checkpoint};
    workspace.prepare(part_files, is_last);

    const std::uint64_t share_bytes = bytes_in(files, {{}, {files.size(), 0}}) / world_.size();
    Budget budget = plan_budget(settings, files.memory_bytes(), share_bytes, world_.size());
    if (config_.adjust_budget) config_.adjust_budget(budget);
    std::optional<PageStore> store;
    world_.together([&] {
      const std::filesystem::path folder = part_files.folder.parent_path();
      const Site site = {world_.rank(), world_.size(), folder,
                         config_.scratch.empty() ? folder : config_.scratch};
      store.emplace(budget.store_bytes, site.scratch);
      for (const std::string& warning : settings.warnings) recorder_.warn(warning);
      jobs_[index]->start_job(site);
    });
    Stage stage = {world_,
                   config_,
                   recorder_,
                   *jobs_[index],
                   settings,
                   files,
                   part_files,
                   checkpoint,
                   budget,
                   *store,
                   RunList(*store, world_.size())};

    Manifest manifest = run_stage(stage);
    // A later job's input doesn't outlast the run.
    manifest.properties["input_root"] = index == 0 ? files.root() : "";
    manifest.properties["encoding"] = index == 0 ? config_.input.encoding : "";
    if (part_files.hdf5) {
      world_.on_root([&] {
        hdf5().write_entry(part_files.folder, manifest, config_.arguments, option_values(jobs_));
      });
    }
    return manifest;
  }

  World& world_;
  const Chain& jobs_;
  const Config& config_;
  std::vector<Settings> settings_;
  Recorder recorder_;
  Report report_;
  std::uint64_t previous_seed_ = 0;
  bool started_over_ = false;
};

}  // namespace

Report run_chain(World& world, const Chain& jobs, const Config& config) {
  return ChainRunner(world, jobs, config).run();
}

}  // namespace mrmpi
