#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/budget.hpp"
#include "files/format.hpp"
#include "sources/listing.hpp"

namespace mrmpi {

/// One run of a command, apart from its jobs' own options.
struct Config {
  std::string command;
  /// The command's arguments, as they were typed.
  std::vector<std::string> arguments;

  /// What the command line says of the input. Runner::open_files fills in the rest for each step.
  InputOptions input;
  double max_skipped_percent = 1;

  std::filesystem::path output;
  std::optional<std::uint32_t> reducers;
  Codec compression = Codec::none;
  bool hdf5 = false;
  bool overwrite = false;

  std::optional<std::uint64_t> memory_bytes;
  /// Where to spill. If empty, spills go to the work folder in OUTPUT.
  std::filesystem::path scratch;
  bool checkpoint = false;
  bool quiet = false;

  /// Lets tests reach, with little data, what takes a great deal under real budgets.
  std::function<void(Budget&)> adjust_budget;
};

}  // namespace mrmpi
