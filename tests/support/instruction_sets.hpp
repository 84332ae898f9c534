#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace treadle::testing {

/// Runs `check` once on each instruction set that both the build and this machine have.
template <class Check>
void on_each_instruction_set(const Check& check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace treadle::testing
