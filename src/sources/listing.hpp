#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "files/examiner.hpp"
#include "sources/file_table.hpp"

namespace mrmpi {

class World;

struct InputOptions {
  /// Files, folders and globs.
  std::vector<std::string> paths;
  /// Folders that the root must hold, beside the paths. With one, there needn't be any path.
  std::vector<std::filesystem::path> roots;
  std::vector<std::string> exclude;
  bool hidden = false;
  bool reads_subfolders = true;
  /// A file that two INPUTs lead to is read twice.
  bool keeps_repeats = false;
  /// ICU's name for the text's encoding; empty for UTF-8.
  std::string encoding;
  /// A folder that isn't read when it is met inside an INPUT or matched by a glob.
  std::filesystem::path output;
  /// An empty folder that all ranks see, for copies of input. Without one, no pipe can be read.
  std::filesystem::path copies;
  /// Called with the archives' total size just before they are decoded, outside World::together.
  std::function<void(std::uint64_t)> on_decoding = [](std::uint64_t /*bytes*/) {};
  /// Set if a later run may continue this one, and so read the input again. Pipes are then refused.
  bool must_last = false;
  /// INPUTs that an earlier step has read, and that can't be pipes.
  std::vector<std::string> read_before;
  /// --memory. A table and decoder that need over half of it are refused.
  std::uint64_t memory_bytes = 0;
  HeadQuestions questions;
};

/// Collective. Lists the inputs once, with the ranks sharing the work. Every rank throws the same
/// Error for an input that is missing, unreadable or not what its name says.
FileTable list_inputs(World& world, const InputOptions& options);

}  // namespace mrmpi
