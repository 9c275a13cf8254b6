#include "sinks/output_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "mrmpi/detail/error.hpp"
#include "sinks/commit.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

bool is_work_folder(const std::string& name) {
  return name.size() == 13 && name.starts_with("work-") &&
         name.find_first_not_of("0123456789abcdef", 5) == std::string::npos;
}

/// Moves the files of a tree one by one, and removes its folders. Another job may be adding to it.
void move_tree(const fs::path& from, const fs::path& to) {  // NOLINT(misc-no-recursion)
  make_folder(to);
  fs::permissions(from, fs::perms::owner_all, fs::perm_options::add);
  for (int tries = 0; rmdir(from.c_str()) != 0; ++tries) {
    if (tries == 100) fail_on("remove", from.native());
    for (const std::string& name : names_in(from)) {
      if (fs::is_directory(fs::symlink_status(from / name))) {
        move_tree(from / name, to / name);
      } else if (rename((from / name).c_str(), (to / name).c_str()) != 0 && errno != ENOENT) {
        fail_on("rename", (from / name).native());
      }
    }
  }
  sync_folder(to);
}

}  // namespace

OutputFolder::OutputFolder(fs::path output, bool overwrite, std::vector<std::string> arguments,
                           std::uint64_t memory_bytes)
    : output_(std::move(output)),
      temporary_(output_ / kTemporaryFolder),
      arguments_(std::move(arguments)),
      created_(!fs::exists(fs::symlink_status(output_))),
      memory_bytes_(memory_bytes) {
  if (!created_ && !fs::is_directory(output_)) {
    throw Error(fmt::format("{} exists and isn't a folder; the last argument is OUTPUT",
                            printable(output_.native())));
  }
  // A folder that will be refused is left untouched.
  if (!created_ && !holds_our_work()) inspect(overwrite);
  try {
    claim_.emplace(temporary_);
    adopt_work();
    if (const std::optional<Commit> commit = Commit::pending(work_)) {
      commit->complete(work_, output_);
      end_commit();
      overwrite = overwrite || commit->arguments == arguments_;
    }
    inspect(overwrite);
    if (earlier_.is_private()) {
      fs::permissions(work_, fs::perms::group_all | fs::perms::others_all,
                      fs::perm_options::remove);
    }
  } catch (...) {
    release();
    throw;
  }
}

OutputFolder::~OutputFolder() { release(); }

void OutputFolder::release() {
  rmdir(work_.c_str());
  claim_.reset();
  rmdir(temporary_.c_str());
  if (created_) rmdir(output_.c_str());
}

void OutputFolder::adopt_work() {
  const Names names = names_in(temporary_);
  work_ = temporary_ / fmt::format("work-{:08x}", std::random_device()());
  make_folder(work_);
  for (const std::string& name : names) {
    if (!is_work_folder(name)) continue;
    fs::permissions(work_, fs::status(temporary_ / name).permissions());
    move_tree(temporary_ / name, work_);
  }
}

/// Whether OUTPUT has a _temporary folder. Throws if that is another program's.
bool OutputFolder::holds_our_work() const {
  const fs::file_status status = fs::symlink_status(temporary_);
  if (!fs::exists(status)) return false;
  const auto is_ours = [](const std::string& name) {
    return is_work_folder(name) || Claim::generation_of(name) > 0 || name.starts_with(".nfs");
  };
  if (fs::is_directory(status) && std::ranges::all_of(names_in(temporary_), is_ours)) return true;
  throw Error(fmt::format("{} is another program's unfinished work; choose another OUTPUT",
                          printable(temporary_.native())));
}

void OutputFolder::inspect(bool overwrite) {
  Names names = names_in(output_);
  std::erase(names, kTemporaryFolder);
  std::erase(names, "lost+found");
  if (names.empty()) return;

  const std::string shown = printable(output_.native());
  if (!EarlierResult::is_in(output_)) {
    throw Error(fmt::format(
        "{} isn't empty (it holds {}) and isn't an earlier result of mrmpi; the last argument is "
        "OUTPUT, so add one or choose another",
        shown, printable(names.back())));
  }
  if (!overwrite) {
    throw Error(fmt::format(
        "{}, the last argument, already holds a result. If it is an INPUT, add an OUTPUT after it; "
        "if it is the OUTPUT, give --overwrite to replace it",
        shown));
  }
  earlier_ = EarlierResult(output_, memory_bytes_);
}

void OutputFolder::discard(const fs::path& name) const {
  try {
    if (!Commit::pending(work_)) remove_tree(work_ / name);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

void OutputFolder::check_names(const std::vector<std::string>& new_files) const {
  for (const std::string& name : new_files) {
    if (!std::ranges::binary_search(old_files(), name) &&
        fs::exists(fs::symlink_status(output_ / name))) {
      throw Error(fmt::format("{} is in the way, and isn't part of the earlier result; move it",
                              printable((output_ / name).native())));
    }
  }
}

Commit OutputFolder::begin_commit(const fs::path& staging,
                                  std::vector<std::string> new_files) const {
  check_names(new_files);
  for (const std::string& name : new_files) earlier_.pass_on_privacy(work_ / staging / name);
  Commit commit = {arguments_, staging, std::move(new_files), old_files()};
  commit.record(work_);
  return commit;
}

void OutputFolder::end_commit() const {
  if (created_) sync_folder(output_ / "..");
  // This can take long. The record goes last, so that a run after a kill knows to finish it.
  try {
    for (const std::string& name : names_in(work_)) {
      if (name != Commit::kRecord) remove_tree(work_ / name);
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next run removes the rest
  }
  Commit::forget(work_);
}

}  // namespace mrmpi
