#include "sinks/commit.hpp"

#include <unistd.h>

#include <boost/serialization/vector.hpp>
#include <set>

#include "base/file.hpp"
#include "base/hash.hpp"
#include "cluster/world.hpp"
#include "mrmpi/detail/archive.hpp"
#include "result/manifest.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

/// Renaming this many takes about as long as having one more rank join in.
constexpr std::size_t kFilesPerRank = 64;

bool is_there(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

/// The folders that files of these names lie in, the deepest first and "" last.
std::set<fs::path, std::greater<>> folders_of(const Names& names) {
  std::set<fs::path, std::greater<>> folders = {""};
  for (fs::path name : names) {
    while (name.has_parent_path()) folders.insert(name = name.parent_path());
  }
  return folders;
}

/// One rank's share of a commit's renames, in stages that must not overlap between ranks. Each is
/// to or from the work folder, so a job whose work folder has been removed can change nothing in
/// OUTPUT.
class Swap {
 public:
  static constexpr std::size_t kStages = 5;

  /// If it `resumes`, some of the renames may have been done before.
  Swap(const Commit& commit, const fs::path& work, fs::path output, std::size_t rank,
       std::size_t ranks, bool resumes)
      : commit_(commit),
        old_(work / "old"),
        from_(work / commit.staging),
        output_(std::move(output)),
        rank_(rank),
        ranks_(ranks),
        resumes_(resumes) {}

  void run(std::size_t stage) {
    stage_ = stage;
    if (stage == 0 && rank_ == 0) withdraw_success();
    if (stage == 1) move_old_files();
    if (stage == 2 && rank_ == 0) make_room();
    if (stage == 3) move_new_files();
    if (stage == 4 && rank_ == 0) {
      move(from_ / kSuccessFile, output_ / kSuccessFile);
      sync_folder(output_);
    }
  }

  /// Takes back this rank's renames of a stage.
  void undo(std::size_t stage) {
    for (const auto& [from, to] : done_[stage]) {
      if (stage < 2) make_folders(fs::path(from).parent_path());
      move_file(to, from);
    }
  }

 private:
  void withdraw_success() {
    make_folder(old_);
    write_file(from_ / kSuccessFile, "");
    if (is_there(output_ / kSuccessFile)) move(output_ / kSuccessFile, old_ / kSuccessFile);
    sync_folder(output_);
  }

  void move_old_files() {
    std::set<std::string> replaced;
    if (resumes_) replaced.insert(commit_.new_files.begin(), commit_.new_files.end());
    for (std::size_t number = 0; number < commit_.old_files.size(); ++number) {
      const std::string& name = commit_.old_files[number];
      const bool is_new_by_now = replaced.contains(name) && !is_there(from_ / name);
      if (is_mine(name) && !is_new_by_now && is_there(output_ / name)) {
        await_name(old_, [] {});
        move(output_ / name, old_ / std::to_string(number));
      }
    }
  }

  void make_room() const {
    const auto folders = folders_of(commit_.new_files);
    for (const fs::path& folder : folders_of(commit_.old_files)) {
      if (!folders.contains(folder)) rmdir((output_ / folder).c_str());
    }
    for (const fs::path& folder : folders) make_folders(output_ / folder);
  }

  void move_new_files() {
    Names moved;
    for (const std::string& name : commit_.new_files) {
      if (!is_mine(name) || (resumes_ && !is_there(from_ / name) && is_there(output_ / name)))
        continue;
      if (rank_ > 0) await_name(from_ / name, [] {});
      if (rank_ > 0) await_name((output_ / name).parent_path(), [] {});
      move(from_ / name, output_ / name);
      moved.push_back(name);
    }
    if (moved.empty() && !resumes_) return;
    for (const fs::path& folder : folders_of(resumes_ ? commit_.new_files : moved))
      sync_folder(output_ / folder);
  }

  /// Whether this rank renames the files called `name`. One rank moves both the old and the new
  /// one, since NFS may show other hosts the old file for a while.
  [[nodiscard]] bool is_mine(const std::string& name) const {
    return hash_bytes(name) % ranks_ == rank_;
  }

  void move(const fs::path& from, const fs::path& to) {
    move_file(from, to);
    done_[stage_].emplace_back(from, to);
  }

  const Commit& commit_;
  fs::path old_;
  fs::path from_;
  fs::path output_;
  std::size_t rank_;
  std::size_t ranks_;
  bool resumes_;
  std::size_t stage_ = 0;
  std::array<std::vector<std::pair<std::string, std::string>>, kStages> done_;
};

}  // namespace

std::optional<Commit> Commit::pending(const fs::path& work) {
  if (!is_there(work / kRecord)) return std::nullopt;
  const std::optional<std::string> bytes = read_sealed_file(work / kRecord);
  if (!bytes) {
    throw Error(printable((work / kRecord).native()) +
                " is damaged; remove OUTPUT and run the job again");
  }
  return unpack<Commit>(*bytes);
}

void Commit::record(const fs::path& work) const {
  for (const fs::path& folder : folders_of(new_files)) sync_folder(work / staging / folder);
  for (const fs::path& folder : folders_of({staging})) sync_folder(work / folder);
  sync_folder(work.parent_path());
  write_sealed_file(work / kRecord, pack(*this));
  sync_folder(work);
}

void Commit::carry_out(World& world, const fs::path& work, const fs::path& output) const {
  const std::size_t helpers =
      std::min((new_files.size() + old_files.size()) / kFilesPerRank + 1, world.size());
  Swap swap(*this, work, output, world.rank(), helpers, /*resumes=*/false);
  // One rank alone needn't wait for the others between stages.
  const std::size_t at_once = helpers == 1 ? Swap::kStages : 1;
  try {
    for (std::size_t first = 0; first < Swap::kStages; first += at_once) {
      world.together([&] {
        for (std::size_t stage = first; stage < first + at_once; ++stage) swap.run(stage);
      });
    }
  } catch (const Error& failure) {
    try {
      for (std::size_t stage = Swap::kStages; stage-- > 0;)
        world.together([&] { swap.undo(stage); });
      world.on_root([&] {
        forget(work);
        for (const fs::path& folder : folders_of(new_files)) {
          if (!folder.empty()) rmdir((output / folder).c_str());
        }
      });
    } catch (const Error&) {
      throw failure;  // The record stays, for the next run to complete.
    }
    throw;
  }
}

void Commit::complete(const fs::path& work, const fs::path& output) const {
  make_folders(work / staging);  // It is gone if only the record was left to remove.
  Swap swap(*this, work, output, 0, 1, /*resumes=*/true);
  for (std::size_t stage = 0; stage < Swap::kStages; ++stage) swap.run(stage);
}

void Commit::forget(const fs::path& work) { fs::remove(work / kRecord); }

}  // namespace mrmpi
