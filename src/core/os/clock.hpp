// The clock, for reports. No choice may rest on it.
#pragma once

#include <chrono>

namespace treadle::detail {

inline double clock_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace treadle::detail
