#include "mrmpi/engine/workspace.hpp"

#include <fmt/format.h>

#include <boost/serialization/utility.hpp>
#include <boost/serialization/vector.hpp>
#include <thread>

#include "mrmpi/base/archive.hpp"
#include "mrmpi/base/process_identity.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

/// On NFS, a folder that another host has just made can take a moment to appear.
void await_folder(World& world, const fs::path& folder) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 20s;
  while (!fs::is_directory(folder)) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw Error(
          fmt::format("{} can't see {}; OUTPUT must be on a file system that all hosts share",
                      this_process().host, printable(folder.native())));
    }
    std::this_thread::sleep_for(50ms);
    world.poll();
  }
}

}  // namespace

Workspace::Workspace(World& world, const Config& config) : world_(world), config_(config) {
  std::pair<std::string, bool> facts;
  world.on_stop(StopPolicy::ignore);
  world.on_root([&] {
    output_.emplace(config.output, config.overwrite, config.arguments);
    facts = {fs::absolute(output_->work()), !output_->old_files().empty()};
  });
  world.on_stop(StopPolicy::interrupt);
  std::tie(work_, replaces_result_) = unpack<decltype(facts)>(world.broadcast(pack(facts)));
}

fs::path Workspace::result(std::size_t stage) const {
  return work_ / fmt::format("stage-{}", stage) / "result";
}

fs::path Workspace::checkpoint(std::size_t stage) const {
  return result(stage).replace_filename("checkpoint");
}

void Workspace::accept_inputs(const FileTable& files) {
  if (replaces_result_) {
    const auto old =
        unpack<Names>(world_.broadcast(pack(output_ ? output_->old_files() : Names())));
    world_.together([&] {
      const fs::path output = fs::canonical(config_.output);
      for (std::size_t file = world_.rank(); file < files.size(); file += world_.size()) {
        const fs::path path = files.path(static_cast<std::uint32_t>(file));
        const fs::path name = fs::canonical(path).lexically_relative(output);
        if (*name.begin() != ".." && std::ranges::binary_search(old, name.string())) {
          throw Error(fmt::format("--overwrite would remove the input {}; choose another OUTPUT",
                                  printable(path.native())));
        }
        world_.poll();
      }
    });
  }
  accepted_inputs_ = true;
  if (config_.checkpoint) return;
  world_.on_root([&] {
    if (fs::exists(checkpoint(0)))
      tell_user("no --checkpoint was given, so the last run's is dropped");
    output_.value().clear_work();
  });
}

void Workspace::prepare(const PartFiles& parts, bool is_last) {
  world_.on_root([&] {
    make_folder(parts.folder.parent_path());
    make_folder(parts.folder);
    make_folder(parts.folder / kMetaFolder);
    for (std::uint32_t partition = 0;
         is_last && replaces_result_ && partition < parts.partitions.end(); ++partition) {
      output_.value().check_names(parts.names(partition));
    }
  });
  world_.together([&] {
    await_folder(world_, parts.folder / kMetaFolder);
    if (!config_.scratch.empty()) {
      make_folders(config_.scratch);
      File::create_unnamed(config_.scratch);
    }
  });
}

void Workspace::publish(std::size_t stage, Manifest manifest, const Report& report) {
  world_.on_stop(StopPolicy::ignore);
  world_.on_root([&] {
    Names names = {Manifest::kName};
    const std::string json = report_json(report);
    for (const auto& [name, text] :
         {std::pair(kReportFile, json), std::pair("_meta/report.html", report_html(json))}) {
      write_file(result(stage) / name, text);
      manifest.files[name] = text.size();
    }
    write_manifest(result(stage), manifest);
    for (const auto& [name, size] : manifest.files) names.push_back(name);
    output_.value().commit(result(stage).lexically_relative(work_), names);
    output_.reset();
  });
}

Error Workspace::abandon(const Error& error, CheckpointUse use) {
  const bool is_stop = error.status() == ExitStatus::stopped;
  if (!config_.checkpoint) {
    if (output_ && accepted_inputs_) output_->clear_work();
    return is_stop ? Error("stopped by SIGUSR1; without --checkpoint, no work was kept") : error;
  }
  return is_stop ? judge_stop(world_, work_, use) : error;
}

}  // namespace mrmpi
