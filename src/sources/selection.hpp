#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "files/entry.hpp"
#include "sources/listing.hpp"
#include "sources/pipes.hpp"

namespace mrmpi {

/// Applies --hidden and --exclude.
class NameFilter {
 public:
  explicit NameFilter(const InputOptions& options);

  /// Whether to read the file or folder at an absolute path, given that its parent is read.
  /// `spelled_out` says that the user typed the start of its name, so that it isn't hidden.
  bool admits(const std::string& path, bool spelled_out = false);
  /// How many names admits() turned down as hidden.
  [[nodiscard]] std::uint64_t hidden_count() const { return hidden_count_; }

 private:
  [[nodiscard]] bool is_excluded(const std::string& path) const;

  bool read_hidden_;
  std::vector<std::string> patterns_;
  std::uint64_t hidden_count_ = 0;
};

/// Expands the INPUTs' globs, queues their names, and returns the deepest folder common to them. It
/// adds those that are pipes to `pipes`.
std::filesystem::path expand_inputs(const InputOptions& options, NameFilter& filter,
                                    EntryQueue& pending, std::vector<PipedInput>& pipes);

/// Whether `path` is `folder` or lies below it, going by their spelling.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Throws for an INPUT that is no glob or standard input, and can't be read.
void check_named_inputs(std::span<const std::string> inputs);

}  // namespace mrmpi
