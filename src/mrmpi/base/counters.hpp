#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace mrmpi {

using Counters = std::map<std::string, std::uint64_t, std::less<>>;

inline void add_counters(Counters& total, const Counters& more) {
  for (const auto& [name, count] : more) total[name] += count;
}

}  // namespace mrmpi
