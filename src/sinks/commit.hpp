#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace mrmpi {

class World;

/// The replacement of one result by another, in steps that need only rename(2). It is recorded
/// before the first, so whoever owns the folder next can complete it. The old files end up in the
/// work folder.
struct Commit {
  /// The name of its record in the work folder.
  static constexpr const char* kRecord = "commit";

  /// The command that made the new result.
  std::vector<std::string> arguments;
  /// Where the new files are, below the work folder.
  std::string staging;
  std::vector<std::string> new_files;
  std::vector<std::string> old_files;

  /// The commit that is recorded in a work folder, if any.
  static std::optional<Commit> pending(const std::filesystem::path& work);
  /// Saves the commit in the work folder, so that a later run can complete it. The caller must have
  /// synced the new files.
  void record(const std::filesystem::path& work) const;
  /// Collective. The ranks share the renames of a commit that has just been recorded. A failure
  /// puts the old result back.
  void carry_out(World& world, const std::filesystem::path& work,
                 const std::filesystem::path& output) const;
  /// Does the renames that are left of a recorded commit, wherever a crash has cut it short.
  void complete(const std::filesystem::path& work, const std::filesystem::path& output) const;

  /// Removes the record, once the commit is whole.
  static void forget(const std::filesystem::path& work);

  auto packed() { return std::tie(arguments, staging, new_files, old_files); }
};

}  // namespace mrmpi
