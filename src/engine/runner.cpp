#include "engine/runner.hpp"

#include <fmt/format.h>

#include "cluster/launch.hpp"
#include "cluster/world.hpp"
#include "engine/map_only.hpp"
#include "engine/parts.hpp"
#include "report/wording.hpp"
#include "sources/joint_source.hpp"

// A command from start to end. runner_step.cpp has what happens in one step.

namespace mrmpi {

Runner::Runner(World& world, const Config& config, Options own)
    : world_(world), config_(config), own_(std::move(own)), recorder_(world, config.quiet) {
  report_.job = manifest_.job = config.command;
  report_.arguments = config.arguments;
  report_.output = config.output;
  world.on_stop(StopPolicy::ignore);
  report_.memory_bytes = config.memory_bytes ? *config.memory_bytes : default_memory(world);
}

Report Runner::run(bool names_steps, const std::function<void()>& steps) {
  Workspace& workspace =
      workspace_.emplace(world_, config_, identify_command(config_, own_), memory_bytes());
  try {
    try {
      run_steps(steps);
    } catch (const LostWork&) {
      if (world_.is_root())
        tell_user(
            "the checkpoint can't be used, as what an earlier step kept is damaged or gone; "
            "starting over");
      use_.started_over = true;
      use_.resumed = false;
      workspace.forget_steps();
      run_steps(steps);
    }
    report_.resumed = use_.resumed;
    recorder_.gather(report_);
    workspace.publish(std::move(outputs_), manifest_, report_);
  } catch (const Error& error) {
    if (checkpoint_ && checkpoint_->has_grown) use_.saved_work = true;
    const std::string step =
        names_steps && !step_name_.empty()
            ? fmt::format("step {}, {}: ", manifest_.steps.size() + 1, step_name_)
            : "";
    throw workspace.abandon(Error(step + error.what(), error.status()), use_);
  }
  return std::move(report_);
}

void Runner::run_steps(const std::function<void()>& steps) {
  keeping_.emplace(world_, memory_bytes());
  recorder_.forget_steps();
  report_.input_files = report_.hidden_files = report_.parts = 0;
  manifest_.steps.clear();
  outputs_.clear();
  step_name_.clear();
  unsaved_.reset();
  steps();
  keeping_.reset();
  if (outputs_.empty())
    throw Error("the pipeline writes nothing; end it with write() or write_to()");
}

Settings Runner::configure(AnyJob& job, bool reads_files, bool writes) const {
  Settings defaults;
  defaults.memory_bytes = memory_bytes();
  defaults.job_bytes = memory_bytes() / 16;
  defaults.map_only = writes && config_.reducers == 0;
  defaults.columns = writes && config_.hdf5;
  defaults.properties["encoding"] = reads_files ? config_.input.encoding : "";
  Settings settings = job.make_settings(defaults);

  if (settings.combines_splits && !settings.side_table.empty()) {
    throw Error("a job can't have both combines_splits and a side_table");
  }
  if (settings.total_order && settings.format.partitioner) {
    throw Error("a job can't have both total_order and a partitioner");
  }
  if (settings.record_bytes > 0 && !reads_files) {
    throw Error("record_bytes is for a job that reads files");
  }
  if (settings.writes_tables &&
      (settings.map_only || config_.hdf5 || config_.compression != Codec::none)) {
    throw UsageError("this index has one form; leave out --compress, --format and --reducers 0");
  }
  check_parts(settings.parts, memory_bytes());
  if (settings.total_order) settings.properties["key_order"] = "parts";
  return settings;
}

std::unique_ptr<Source> Runner::open_files(AnyJob& job, Settings& settings, Arguments paths) {
  Workspace& workspace = workspace_.value();
  recorder_.begin_phase("list");
  InputOptions input = config_.input;
  input.read_before = paths_read_;
  std::ranges::copy_if(paths, std::back_inserter(paths_read_), [&](const auto& path) {
    return std::ranges::count(input.read_before, path) == 0;
  });
  input.paths = std::move(paths);
  world_.together([&] { job.claim_inputs(input.paths, settings); });
  input.roots = settings.own_input.roots;
  input.output = config_.output;
  input.memory_bytes = memory_bytes();
  input.copies = workspace.make_copies(manifest_.steps.size());
  input.on_decoding = [&](std::uint64_t bytes) { recorder_.begin_phase("decode", bytes); };
  input.must_last = config_.checkpoint;
  input.questions = {settings.keep_whole, settings.form_of, settings.record_bytes > 0};
  input.keeps_repeats = settings.hadoop.has_value();
  input.reads_subfolders = !settings.hadoop || settings.hadoop->reads_subfolders;
  FileTable table = list_inputs(world_, input);
  world_.together([&] {
    job.fit_to_input(&table, settings);
    if (settings.map_only) MapOnly::adapt(settings);
  });
  if (!settings.read_as.empty()) report_.read_as = settings.read_as;
  if (const FileTable::Facts& facts = table.facts(); facts.binary_count > 0) {
    recorder_.warn(fmt::format("left out {} with no text, the first {}",
                               format_count(facts.binary_count, "binary file"),
                               printable(facts.first_binary)));
  }
  auto files = std::make_unique<FileSource>(world_, std::move(table), settings);
  report_.input_files += files->files().size();
  report_.hidden_files += files->files().hidden_count();

  const std::uint32_t wanted =
      wanted_parts(*files, settings, config_.reducers, world_.size(), memory_bytes());
  usual_parts_ = workspace.start(files->files(), wanted);
  if (has_part_per_split(settings)) usual_parts_ = wanted;
  if (report_.hints.empty())
    report_.hints = idle_rank_hints(*files, settings, usual_parts_, world_.size());
  return std::make_unique<JointSource>(std::move(files), settings.own_input);
}

}  // namespace mrmpi
