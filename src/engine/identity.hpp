#pragma once

#include "core/checkpoint.hpp"
#include "engine/config.hpp"
#include "mrmpi/options.hpp"
#include "mrmpi/setup.hpp"

namespace mrmpi {

/// Hashes all that the result depends on in the command line. `own` are the options of the
/// command's jobs.
Identity identify_command(const Config& config, const Options& own);

/// Hashes the program, and the files that it reads beside the input. Each file is read only once.
class Contents {
 public:
  /// Adds the program, and the files that the options and the settings name.
  void identify(const Options& own, const Settings& settings, Identity& identity);

 private:
  std::uint64_t hash_of(const std::string& path);

  std::map<std::string, std::uint64_t> hashes_;
};

}  // namespace mrmpi
