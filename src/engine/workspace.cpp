#include "engine/workspace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/file.hpp"
#include "cluster/world.hpp"
#include "sinks/side_files.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

/// The file saved/command.
struct SavedCommand {
  Identity identity;
  std::uint32_t parts = 0;
  Arguments arguments;

  auto packed() { return std::tie(identity, parts, arguments); }
};

}  // namespace

Workspace::Workspace(World& world, const Config& config, Identity command,
                     std::uint64_t memory_bytes)
    : world_(world), config_(config), command_(std::move(command)) {
  world.on_stop(StopPolicy::ignore);
  std::tie(work_, replaces_result_) = world.from_root([&] {
    work_ = fs::absolute(
        output_.emplace(config.output, config.overwrite, config.arguments, memory_bytes).work());
    saved_parts_ = judge_saved_work();
    remove_tree(work_ / "unsaved");
    make_folder(work_ / "unsaved");

    return std::pair(work_.string(), !output_->old_files().empty());
  });
  world.on_stop(StopPolicy::interrupt);
  on_interrupt_.emplace(work_ / "unsaved",
                        output_ && output_->is_new() ? fs::absolute(config.output) : "",
                        world.is_root());
}

std::uint32_t Workspace::judge_saved_work() {
  const fs::path checkpoint = work_ / "saved/step-0/checkpoint";
  if (!holds_work(checkpoint)) return 0;
  const auto read = [](const fs::path& path) {
    return fs::exists(path) ? read_sealed_file(path) : std::nullopt;
  };
  SavedCommand saved = {{}, 0, {"(its record is damaged)"}};
  if (const std::optional<std::string> bytes = read(work_ / "saved/command")) {
    saved = unpack<SavedCommand>(*bytes);
  } else if (const std::optional<std::string> first_step = read(checkpoint / "identity")) {
    saved.identity = unpack<Identity>(*first_step);
    saved.parts = static_cast<std::uint32_t>(saved.identity["--reducers"]);
    std::erase_if(saved.identity,
                  [&](const auto& entry) { return !command_.contains(entry.first); });
  }
  std::string why = difference(saved.identity, command_);
  if (why.empty() && config_.reducers > 0 && config_.reducers != saved.parts)
    why = "--reducers changed";
  if (why.empty() && !config_.checkpoint) why = "it lacks --checkpoint";
  if (why.empty()) return saved.parts;
  if (!config_.overwrite) {
    throw Error(fmt::format(
        "{} holds the saved work of another command ({}):\n    {}\nrun that to continue, choose "
        "another OUTPUT, or give --overwrite to discard the work",
        printable(config_.output.native()), why,
        printable(fmt::format("{}", fmt::join(saved.arguments, " ")))));
  }
  return 0;
}

fs::path Workspace::result(std::size_t step, const std::optional<std::string>& output) const {
  if (!output) return base() / fmt::format("step-{}/result", step);
  return output->empty() ? base() / "result" : base() / "named" / *output;
}

fs::path Workspace::make_copies(std::size_t step) {
  fs::path folder = work_ / "unsaved/copies" / std::to_string(step);
  world_.on_root([&] {
    remove_tree(folder);
    make_folders(folder);
  });
  return folder;
}

Site Workspace::site(std::size_t step) const {
  const fs::path folder = work_ / fmt::format("unsaved/job-{}", step);
  return {world_.rank(), world_.size(), folder, config_.scratch.empty() ? folder : config_.scratch,
          result(step).replace_filename("side")};
}

std::uint32_t Workspace::start(const FileTable& files, std::uint32_t usual_parts) {
  const Names old = world_.from_root([&] { return output_.value().old_files(); });
  world_.together([&] {
    if (!config_.scratch.empty()) {
      make_folders(config_.scratch);
      File::create_unnamed(config_.scratch);
    }
    const fs::path output = fs::weakly_canonical(config_.output);
    for (std::size_t file = world_.rank(); replaces_result_ && file < files.size();
         file += world_.size()) {
      if ((files.entry(static_cast<std::uint32_t>(file)).stand_in & Entry::kPiped) != 0) continue;
      const fs::path path = files.path(static_cast<std::uint32_t>(file));
      const fs::path name = fs::canonical(path).lexically_relative(output);
      if (*name.begin() != ".." && std::ranges::binary_search(old, name.string())) {
        throw Error(fmt::format("--overwrite would remove the input {}; choose another OUTPUT",
                                printable(path.native())));
      }
      world_.poll();
    }
  });
  return saved_parts_ = world_.from_root([&] {
    if (saved_parts_ > 0) return saved_parts_;
    if (config_.checkpoint) {
      make_folder(work_ / "saved");
      write_sealed_file(work_ / "saved/command",
                        pack(SavedCommand{command_, usual_parts, config_.arguments}));
    }
    return usual_parts;
  });
}

std::optional<Checkpoint> Workspace::prepare(std::size_t step,
                                             const std::optional<std::string>& output,
                                             const std::function<void(Identity&)>& identify) {
  const fs::path folder = result(step).replace_filename("checkpoint");
  const Site places = site(step);
  const fs::path results = result(step, output);
  const std::array folders = {results, results / kMetaFolder, places.side_files, places.folder};
  Checkpoint checkpoint = world_.from_root([&] {
    make_folder(folder.parent_path());
    make_folder(results.parent_path());
    // A run that was killed as it published may have moved it.
    if (output && !fs::exists(results) && fs::is_directory(result(step, "") / *output)) {
      move_file(result(step, "") / *output, results);
    }

    Checkpoint opened;
    if (config_.checkpoint) {
      Identity identity = command_;
      identify(identity);
      opened = open_checkpoint(folder, identity, [&] { remove_steps(step + 1); });
    }
    for (const fs::path& each : folders) {
      if (!opened.resumed) remove_tree(each);
      make_folder(each);
    }
    return opened;
  });
  world_.together([&] {
    for (const fs::path& each : folders) await_name(each, [&] { world_.poll(); });
  });
  checkpoint.folder = folder;
  checkpoint.results = results;
  checkpoint.share_files(world_);
  return config_.checkpoint ? std::optional(std::move(checkpoint)) : std::nullopt;
}

void Workspace::remove_copies() {
  std::error_code left_for_later;
  if (world_.is_root()) fs::remove_all(work_ / "unsaved/copies", left_for_later);
}

void Workspace::forget_steps() {
  world_.on_root([&] { remove_steps(0); });
}

void Workspace::remove_steps(std::size_t first) const {
  // The later ones go first, as a step's work counts only while that before it stands.
  std::size_t end = first;
  while (fs::exists(result(end).parent_path())) ++end;
  while (end > first) remove_tree(result(--end).parent_path());
}

void Workspace::check_names(const TextSink& sink, std::uint32_t partitions,
                            const std::string& output) {
  if (!replaces_result_) return;
  world_.on_root([&] {
    for (std::uint32_t partition = 0; partition < partitions; ++partition) {
      Names names = sink.names(partition);
      for (std::string& name : names) name = fs::path(output) / name;
      output_.value().check_names(names);
    }
  });
}

Manifest Workspace::assemble(Outputs& outputs, const Manifest& whole) const {
  const fs::path top = result(0, "");
  if (!outputs.contains("")) {
    remove_tree(top);
    make_folders(top / kMetaFolder);
  }
  Manifest manifest = whole;
  Names names;
  for (auto& [name, output] : outputs) {
    const fs::path folder = result(output.step, name);
    output.manifest.steps = whole.steps;
    add_side_files(site(output.step).side_files, folder);
    if (name.empty()) {
      manifest = std::move(output.manifest);
      continue;
    }
    list_other_files(folder, output.manifest);
    write_manifest(folder, output.manifest);
    write_file(folder / kSuccessFile, "");
    move_file(folder, top / name);
    names.push_back(name);
  }
  if (!names.empty()) manifest.properties["outputs"] = fmt::format("{}", fmt::join(names, " "));
  list_other_files(top, manifest);
  return manifest;
}

void Workspace::publish(Outputs outputs, const Manifest& whole, const Report& report) {
  world_.on_stop(StopPolicy::ignore);
  const Commit commit = world_.from_root([&] {
    const fs::path top = result(0, "");
    Manifest manifest = assemble(outputs, whole);
    const std::string json = report_json(report);
    for (const auto& [name, text] :
         {std::pair(kReportFile, json), std::pair("_meta/report.html", report_html(json))}) {
      write_file(top / name, text);
      manifest.files[name] = text.size();
    }
    write_manifest(top, manifest);
    Names names = {Manifest::kName};
    for (const auto& [name, size] : manifest.files) names.push_back(name);
    on_interrupt_.reset();  // From here on, the next run can complete the commit.
    return output_.value().begin_commit(top.lexically_relative(work_), std::move(names));
  });
  on_interrupt_.reset();
  commit.carry_out(world_, work_, work_.parent_path().parent_path());
  world_.on_root([&] {
    output_.value().end_commit();
    output_.reset();
  });
}

Error Workspace::abandon(const Error& error, CheckpointUse use) {
  if (output_) output_->discard("unsaved");
  if (error.status() != ExitStatus::stopped) return error;
  if (config_.checkpoint) return judge_stop(world_, work_, use);
  return Error("stopped by SIGUSR1; without --checkpoint, no work was kept");
}

}  // namespace mrmpi
