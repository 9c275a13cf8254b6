#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mrmpi {

/// An open file. Every failure throws an Error that names it.
class File {
 public:
  /// `flags` and `mode` are open(2)'s. Children don't inherit the descriptor.
  File(const std::filesystem::path& path, int flags, unsigned mode = 0666);
  static File open(const std::filesystem::path& path);
  /// Creates a file for writing. An existing one is unlinked and not truncated, so a process that
  /// still has it open can't write into the new one.
  static File create(const std::filesystem::path& path);
  /// Creates a file for writing. Returns nothing if `path` exists, or if its folder doesn't.
  static std::optional<File> create_if_absent(const std::filesystem::path& path);
  /// A file in `folder` that has no name, so that not even a kill leaves it behind.
  static File create_unnamed(const std::filesystem::path& folder);

  /// A file that has no name and lives in memory.
  static File create_in_memory();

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
  void resize(std::uint64_t size) const;
  /// What was written counts as stored only once this has returned.
  void sync_and_close();
  /// Other hosts see what was written only once this has returned.
  void close();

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

/// Has `fill` write PATH.draft, then syncs that and renames it to `path`. So after a crash the file
/// is never partly written.
void write_file(const std::filesystem::path& path, const std::function<void(const File&)>& fill);
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// write_file(), with a hash after the bytes. read_sealed_file() returns the bytes without it, or
/// nothing if the hash doesn't match.
void write_sealed_file(const std::filesystem::path& path, std::string bytes);
std::optional<std::string> read_sealed_file(const std::filesystem::path& path);

/// The checksum() of as much of the range as the file has. `poll` is called often.
std::uint32_t checksum_range(const File& file, std::uint64_t offset, std::uint64_t size,
                             const std::function<void()>& poll);
std::uint64_t hash_file(const std::filesystem::path& path);

using Names = std::vector<std::string>;

/// The names in a folder, sorted.
Names names_in(const std::filesystem::path& folder);
/// Returns once a file or folder that another host has made can be seen from here. NFS may remember
/// for a minute that the name was free; after longer than that, this throws. `poll` is called
/// often.
void await_name(const std::filesystem::path& path, const std::function<void()>& poll);

/// Creates a folder unless it exists. Its parent must exist.
void make_folder(const std::filesystem::path& folder);
/// make_folder(), which also creates any missing parents.
void make_folders(const std::filesystem::path& folder);
/// Removes a file, or a folder with all that it holds, read-only or not. It may be absent.
void remove_tree(const std::filesystem::path& path);
void move_file(const std::filesystem::path& from, const std::filesystem::path& to);
/// Makes the creations, renames and removals in `folder` durable.
void sync_folder(const std::filesystem::path& folder);

/// Raises the limit on open files as far as it goes, and returns it.
std::uint64_t raise_open_file_limit();

}  // namespace mrmpi
