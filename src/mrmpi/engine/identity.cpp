#include "mrmpi/engine/identity.hpp"

#include <boost/serialization/vector.hpp>

#include "mrmpi/base/archive.hpp"
#include "mrmpi/base/file.hpp"
#include "mrmpi/base/hash.hpp"

namespace mrmpi {

Identity identify(const Config& config, AnyJob& job, const Settings& settings,
                  const FileTable& files, std::uint64_t previous_seed) {
  Identity identity = {
      {"the program", hash_program()},
      {"the job", hash_bytes(config.command, settings.map_only ? 1 : 0)},
      {"--encoding", hash_bytes(files.facts().encoding)},
      {"--compress", static_cast<std::uint64_t>(config.compression)},
      {"--format", settings.columns ? 1 : 0},
  };

  std::uint64_t& input = identity["the input (its names, sizes or times)"];
  input = previous_seed == 0 ? files.fingerprint() : previous_seed;
  for (std::uint32_t file = 0; previous_seed != 0 && file < files.size(); ++file) {
    input = hash_bytes(pack(files[file].size), input);
  }

  std::vector<std::string> watched = settings.watched_files;
  for (const Option& option : job.options()) {
    if (!option.affects_result) continue;
    const std::vector<std::string> values = option.values();
    identity[option.name] = hash_bytes(pack(values));
    if (option.names_file) watched.insert(watched.end(), values.begin(), values.end());
  }
  for (const std::string& path : watched) {
    if (!path.empty()) identity[printable(path)] = hash_file(path);
  }
  return identity;
}

}  // namespace mrmpi
