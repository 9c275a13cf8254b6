#pragma once

#include <filesystem>
#include <optional>

#include "core/checkpoint.hpp"
#include "engine/config.hpp"
#include "engine/interrupt.hpp"
#include "engine/stop.hpp"
#include "mrmpi/any_job.hpp"
#include "report/report.hpp"
#include "result/manifest.hpp"
#include "sinks/output_folder.hpp"
#include "sinks/text_sink.hpp"
#include "sources/file_table.hpp"

namespace mrmpi {

/// What a step has written to OUTPUT. Only rank 0's manifest is filled in.
struct WrittenOutput {
  std::size_t step = 0;
  Manifest manifest{};
};
/// By name, which is empty for OUTPUT's own parts.
using Outputs = std::map<std::string, WrittenOutput>;

/// All ranks' view of OUTPUT during a run. The work folder holds:
///
///     saved/command             with --checkpoint: what the saved work is for
///     saved/step-N/checkpoint   and each step's checkpoint,
///     saved/step-N/result       the rows that it keeps,
///     saved/step-N/side         and the files that its job adds
///     saved/result              OUTPUT's parts
///     saved/named/NAME          those of a named output, until it is moved into the result
///     unsaved/...               the last four in a run without --checkpoint
///     unsaved/job-N             Site::folder
///     unsaved/copies/N          of a step's input: see StandIns
///
/// All functions but the paths are collective.
class Workspace {
 public:
  /// Claims OUTPUT. Throws if it holds saved work that this `command` would neither continue nor is
  /// allowed to discard.
  Workspace(World& world, const Config& config, Identity command, std::uint64_t memory_bytes);

  /// The folder that a step writes to. `output` names its output, and is "" for OUTPUT's own parts.
  /// Without one, this is the folder for the rows that the step keeps.
  [[nodiscard]] std::filesystem::path result(std::size_t step,
                                             const std::optional<std::string>& output = {}) const;
  [[nodiscard]] Site site(std::size_t step) const;

  /// Makes an empty folder for copies of a step's input.
  std::filesystem::path make_copies(std::size_t step);
  /// Call it once a step's input is listed. It throws if --scratch can't be written, or if
  /// --overwrite would remove one of `files`. With --checkpoint, it records the command. Returns
  /// the number of parts: that of the saved work or of the first call, or else `usual_parts`.
  std::uint32_t start(const FileTable& files, std::uint32_t usual_parts);
  /// Makes a step's folders, and waits until all ranks see them. With --checkpoint, it returns the
  /// step's. `identify` adds to the command's identity; rank 0 calls it.
  std::optional<Checkpoint> prepare(std::size_t step, const std::optional<std::string>& output,
                                    const std::function<void(Identity&)>& identify);
  /// Removes the folders of make_copies(), to leave room for the result. Call it once the input has
  /// been mapped.
  void remove_copies();
  /// Removes the saved work of all steps.
  void forget_steps();
  /// Throws if a file that isn't the earlier result's has a name that the sink will need.
  void check_names(const TextSink& sink, std::uint32_t partitions, const std::string& output);
  /// Adds the side files and _meta's own to rank 0's manifests, and makes the outputs the result.
  /// `whole` describes the command, and stands for OUTPUT's own if only named ones were written.
  void publish(Outputs outputs, const Manifest& whole, const Report& report);
  /// Tidies up after `error`, and returns what to tell the user.
  Error abandon(const Error& error, CheckpointUse use);

 private:
  /// Returns the number of parts if the saved work is this command's, and otherwise 0.
  std::uint32_t judge_saved_work();
  [[nodiscard]] std::filesystem::path base() const {
    return work_ / (config_.checkpoint ? "saved" : "unsaved");
  }
  void remove_steps(std::size_t first) const;
  /// Rank 0 alone. Brings all files together in OUTPUT's folder of results, but for the manifest.
  Manifest assemble(Outputs& outputs, const Manifest& whole) const;

  World& world_;
  const Config& config_;
  Identity command_;
  std::optional<OutputFolder> output_;
  std::filesystem::path work_;
  bool replaces_result_ = false;
  std::uint32_t saved_parts_ = 0;
  std::optional<RemoveOnInterrupt> on_interrupt_;
};

}  // namespace mrmpi
