#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace mrmpi {

/// An open file. Every failure throws an Error that names it.
class File {
 public:
  /// `flags` are open(2)'s. Children don't inherit the descriptor.
  File(const std::filesystem::path& path, int flags);
  static File open(const std::filesystem::path& path);
  /// Creates the file or empties it.
  static File create(const std::filesystem::path& path);
  /// A file in `folder` that has no name, so that not even a kill leaves it behind.
  static File create_unnamed(const std::filesystem::path& folder);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  /// Fills `into`, short only at the end of the file. Returns the count.
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<char> into) const;
  /// Fills `into`; meeting the end of the file is an error.
  void read_exactly(std::uint64_t offset, std::span<char> into) const;
  void write_at(std::uint64_t offset, std::string_view bytes) const;
  /// What was written counts as stored only once this has returned.
  void sync_and_close();

  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  File() = default;

  int descriptor_ = -1;
  std::string path_;
};

/// The whole of a small file.
std::string read_file(const std::filesystem::path& path);

/// Writes and syncs. After a crash the file is whole or absent, once its folder is synced too.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Makes the creations, renames and removals in `folder` durable.
void sync_folder(const std::filesystem::path& folder);

/// A hash of the file's bytes.
std::uint64_t hash_file(const std::filesystem::path& path);

}  // namespace mrmpi
