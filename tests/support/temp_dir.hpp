#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace mrmpi::test {

/// A new folder, removed with all that it holds at the end of the scope.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// The full path of `name`, as a string so that it can stand in a command line.
  [[nodiscard]] std::string operator/(std::string_view name) const { return path_ / name; }

  /// Creates the file `name` and any folders above it. Returns its full path.
  std::string write(std::string_view name, std::string_view bytes) const;
  [[nodiscard]] std::string read(std::string_view name) const;

 private:
  std::filesystem::path path_;
};

}  // namespace mrmpi::test
