#pragma once

#include <random>
#include <string>
#include <vector>

#include "support/targets.hpp"

namespace mrmpi::test {

using Strings = std::vector<std::string>;

/// At least `size` bytes, of randomly chosen `pieces`.
inline std::string random_text(std::mt19937& random, const Strings& pieces, std::size_t size) {
  std::string text;
  while (text.size() < size) text += pieces[random() % pieces.size()];
  return text;
}

/// Mostly a few vectors' worth, and now and then a few windows'.
inline std::size_t random_size(std::mt19937& random) {
  return random() % (random() % 16 == 0 ? 10000 : 200);
}

}  // namespace mrmpi::test
