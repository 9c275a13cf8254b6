#include "mrmpi/base/units.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace mrmpi {

std::string format_size(std::uint64_t bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < kUnits.size(); ++unit) amount /= 1024;
  return fmt::format("{:g} {}", std::round(amount * 10) / 10, kUnits[unit]);
}

std::string format_memory_option(std::uint64_t bytes) {
  return fmt::format("{}M", (bytes + kMiB - 1) / kMiB);
}

}  // namespace mrmpi
