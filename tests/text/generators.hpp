#pragma once

#include <hwy/targets.h>

#include <random>
#include <string>
#include <vector>

#include "support/catch.hpp"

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

/// Runs `check` with each instruction set that this processor has.
template <class Check>
void on_every_target(Check check) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } restore;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    INFO("Highway target " << hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
}

}  // namespace mrmpi::test
