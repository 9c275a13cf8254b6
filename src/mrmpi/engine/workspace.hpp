#pragma once

#include <filesystem>
#include <optional>

#include "mrmpi/checkpoint/stop.hpp"
#include "mrmpi/cluster/world.hpp"
#include "mrmpi/engine/config.hpp"
#include "mrmpi/output/manifest.hpp"
#include "mrmpi/output/output_folder.hpp"
#include "mrmpi/output/part_files.hpp"
#include "mrmpi/report/report.hpp"

namespace mrmpi {

/// All ranks' view of OUTPUT during a run. Each job of the chain has a folder in the work folder:
///
///     stage-N/result       the files that it makes
///     stage-N/checkpoint   with --checkpoint
///
/// All functions but the paths are collective.
class Workspace {
 public:
  /// Claims OUTPUT.
  Workspace(World& world, const Config& config);

  [[nodiscard]] std::filesystem::path result(std::size_t stage) const;
  [[nodiscard]] std::filesystem::path checkpoint(std::size_t stage) const;

  /// Refuses inputs that the job would remove. Then clears what the last run left, unless it is
  /// wanted as a checkpoint.
  void accept_inputs(const FileTable& files);
  /// Makes the folders for `parts`, and waits until all ranks see them.
  void prepare(const PartFiles& parts, bool is_last);
  /// Adds _meta's own files to rank 0's manifest, and makes the stage's files the result.
  void publish(std::size_t stage, Manifest manifest, const Report& report);
  /// Tidies up after `error`, and returns what to tell the user.
  Error abandon(const Error& error, CheckpointUse use);

 private:
  World& world_;
  const Config& config_;
  std::optional<OutputFolder> output_;
  std::filesystem::path work_;
  bool replaces_result_ = false;
  bool accepted_inputs_ = false;
};

}  // namespace mrmpi
