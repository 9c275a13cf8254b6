#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "mrmpi/input/input_file.hpp"

namespace mrmpi {

/// How the work on a file can be shared.
struct Workload {
  /// Reading can start at any byte, and offsets are those of the stored bytes.
  bool cuttable = false;
  /// The job wants it in one split, so not even a checkpoint may fall inside it.
  bool keep_whole = false;
  /// It lies in one stream with the file before it, so both go to one rank.
  bool follows_previous = false;
  /// The size of a cuttable file; otherwise an estimate of its text's size, or its cost in bytes.
  std::uint64_t bytes = 0;
};

/// Every input file, in input order. It is the same on all ranks.
class FileTable {
 public:
  [[nodiscard]] std::uint32_t size() const;
  [[nodiscard]] InputFile operator[](std::uint32_t index) const;
  [[nodiscard]] InputFile by_name_rank(std::uint32_t name_rank) const;
  [[nodiscard]] Workload workload(std::uint32_t index) const;

  /// The absolute folder that names are relative to.
  [[nodiscard]] const std::filesystem::path& root() const;
  /// How many names were passed over for starting with "." or "_".
  [[nodiscard]] std::uint64_t hidden_count() const;
  /// What the table and the hungriest decoder take from each rank's memory.
  [[nodiscard]] std::uint64_t memory_bytes() const;
};

}  // namespace mrmpi
