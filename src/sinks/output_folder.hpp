#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sinks/claim.hpp"
#include "sinks/commit.hpp"
#include "sinks/earlier_result.hpp"

namespace mrmpi {

/// OUTPUT while a job owns it. Rank 0 alone has one. All unfinished work lies in a work folder
/// below OUTPUT/_temporary. Each run moves the files there into new folders, and removes the old
/// ones. So a job that was wrongly taken for dead can change nothing, even on a host that remembers
/// those folders.
class OutputFolder {
 public:
  /// Claims the folder, and completes a commit that was cut short. Throws unless it is then empty,
  /// or holds a result that may be replaced. `arguments` are the command's.
  OutputFolder(std::filesystem::path output, bool overwrite, std::vector<std::string> arguments,
               std::uint64_t memory_bytes);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  /// Gives up the claim. It removes the work folder, _temporary, and an OUTPUT that this job made,
  /// if they are empty.
  ~OutputFolder();

  /// This run's work folder. It starts with the files that the last run left.
  [[nodiscard]] const std::filesystem::path& work() const { return work_; }
  /// Removes a folder from the work folder, unless a commit depends on it. What can't be removed is
  /// left for the next run.
  void discard(const std::filesystem::path& name) const;

  /// The names of the earlier result's files, sorted.
  [[nodiscard]] const std::vector<std::string>& old_files() const { return earlier_.files(); }
  /// Whether this job has made OUTPUT itself.
  [[nodiscard]] bool is_new() const { return created_; }
  /// Throws if one of these names is taken by a file that isn't the earlier result's.
  void check_names(const std::vector<std::string>& new_files) const;
  /// Records that the files from `staging`, below the work folder, are to take the earlier result's
  /// place.
  [[nodiscard]] Commit begin_commit(const std::filesystem::path& staging,
                                    std::vector<std::string> new_files) const;
  /// Call it once that commit has been carried out. It empties the work folder.
  void end_commit() const;

 private:
  void adopt_work();
  [[nodiscard]] bool holds_our_work() const;
  void inspect(bool overwrite);
  void release();

  std::filesystem::path output_;
  std::filesystem::path temporary_;
  std::filesystem::path work_;
  std::vector<std::string> arguments_;
  bool created_ = false;
  std::optional<Claim> claim_;
  std::uint64_t memory_bytes_;
  EarlierResult earlier_;
};

}  // namespace mrmpi
