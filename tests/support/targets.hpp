#pragma once

#include <hwy/targets.h>

#include "support/catch.hpp"

namespace mrmpi::test {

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
