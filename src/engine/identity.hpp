#pragma once

#include "core/checkpoint.hpp"
#include "engine/config.hpp"
#include "mrmpi/options.hpp"
#include "mrmpi/setup.hpp"

namespace mrmpi {

/// What the command line fixes of a result. `own` are the options of its jobs.
Identity identify_command(const Config& config, const Options& own);

/// The contents of the program, and of files that it reads beside the input. Each is read once.
class Contents {
 public:
  /// Adds the program, and the files that the options and the settings name.
  void identify(const Options& own, const Settings& settings, Identity& identity);

 private:
  std::uint64_t hash_of(const std::string& path);

  std::map<std::string, std::uint64_t> hashes_;
};

}  // namespace mrmpi
