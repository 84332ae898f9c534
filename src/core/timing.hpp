// For calibration and forecasts alone: no choice of a method and no result may depend on a timer.
#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace treadle::detail {

template <class Work>
double seconds_taken(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <class Work>
double median_seconds(int runs, const Work& work) {
  std::vector<double> seconds(runs);
  std::ranges::generate(seconds, [&] { return seconds_taken(work); });
  std::ranges::sort(seconds);
  return seconds[runs / 2];
}

}  // namespace treadle::detail
