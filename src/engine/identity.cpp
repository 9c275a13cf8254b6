#include "engine/identity.hpp"

#include <boost/serialization/set.hpp>
#include <boost/serialization/vector.hpp>

#include "base/file.hpp"
#include "base/hash.hpp"
#include "base/library.hpp"

namespace mrmpi {

Identity identify_command(const Config& config, const Options& own) {
  std::multiset<std::string> inputs;
  for (const std::string& path : config.input.paths) {
    inputs.insert((std::filesystem::absolute(path) / "").lexically_normal());
  }
  Identity identity = {
      {"the job", hash_bytes(config.command, config.reducers == 0 ? 1 : 0)},
      {"the INPUT", hash_bytes(pack(inputs))},
      {"--exclude", hash_bytes(pack(config.input.exclude))},
      {"--hidden", config.input.hidden ? 1 : 0},
      {"--encoding", hash_bytes(config.input.encoding)},
      {"--compress", static_cast<std::uint64_t>(config.compression)},
      {"--format", config.hdf5 ? 1 : 0},
  };
  for (const Option& option : own) {
    if (!option.affects_result) continue;
    identity[option.name] = hash_bytes(pack(option.values()), identity[option.name]);
  }
  return identity;
}

std::uint64_t Contents::hash_of(const std::string& path) {
  const auto known = hashes_.find(path);
  return known != hashes_.end() ? known->second : hashes_[path] = hash_file(path);
}

void Contents::identify(const Options& own, const Settings& settings, Identity& identity) {
  identity["the program"] = hash_of("/proc/self/exe") + 3 * hash_of(library_path("common")) +
                            5 * hash_of(library_path("engine"));
  std::vector<std::string> watched = settings.watched_files;
  for (const Option& option : own) {
    if (!option.affects_result || !option.names_file) continue;
    std::ranges::copy(option.values(), std::back_inserter(watched));
  }
  for (const std::string& path : watched) {
    if (!path.empty()) identity[printable(path)] = hash_of(path);
  }
}

}  // namespace mrmpi
