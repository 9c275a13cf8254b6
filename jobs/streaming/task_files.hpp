#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "mrmpi/any_job.hpp"
#include "streaming/words.hpp"

namespace mrmpi::streaming {

/// A mapper, combiner or reducer that is a program.
struct Executable {
  /// For messages: the mapper "cut -f2".
  std::string title;
  Strings words;
  /// Absolute, or else below the working folder.
  std::filesystem::path program;
};

/// The files that a job's commands use. If any are shipped, each attempt works in a fresh folder
/// that has them, and never touches the user's own. If none are, it works in the user's folder.
class TaskFiles {
 public:
  /// `search_path` is the commands' PATH.
  explicit TaskFiles(std::string_view search_path) : search_path_(split_at(search_path, ":")) {}

  /// `uri` is a path, perhaps with #NAME. Ship all files before looking for a command.
  void ship(std::string_view uri, bool is_archive);
  /// Finds the program, and notes the files that the command's words name.
  Executable find_command(std::string_view role, std::string_view command);

  /// The files that the result depends on.
  [[nodiscard]] Strings watched() const { return {watched_.begin(), watched_.end()}; }
  /// Makes the read-only copies that all ranks share, and unpacks the archives. One rank calls it.
  void copy_shipped(const Site& site) const;
  /// Makes this rank's working folder afresh, and returns it. If no file is shipped it returns an
  /// empty path, for the user's folder.
  [[nodiscard]] std::filesystem::path make_working_folder(const Site& site,
                                                          const std::function<void()>& poll) const;

 private:
  struct Shipped {
    std::filesystem::path source;
    bool is_archive = false;
  };

  [[nodiscard]] std::optional<std::filesystem::path> find_program(const std::string& word) const;
  void watch(const std::filesystem::path& path);
  /// If a command's `word` names a file, notes it for the working folder, and watches it unless the
  /// command writes it.
  void note_word(const std::string& word, bool is_written);

  Strings search_path_;
  std::map<std::string, Shipped> shipped_;
  /// Names in the user's folder that commands mention without shipping them.
  std::set<std::string> mentioned_;
  /// Those of them that a shell would write to.
  std::set<std::string> written_;
  std::set<std::string> watched_;
};

}  // namespace mrmpi::streaming
