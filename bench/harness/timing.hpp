#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace bench {

template <class Work>
double seconds_of(const Work& work, std::int64_t calls = 1) {
  const auto start = std::chrono::steady_clock::now();
  for (std::int64_t call = 0; call < calls; ++call) work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values);

/// Warms up, then returns the median seconds a call over batches long enough to hide the clock.
/// `time_batch(calls)` makes that many calls and returns the seconds that count.
double take_turn(const std::function<double(std::int64_t calls)>& time_batch);

/// Several contenders may share a name: they are the ways in which one peer can be used.
struct Contender {
  std::string name;
  std::function<double()> turn;  ///< measures, checks the result, and returns seconds
};

/// Gives each contender one turn a round, so that a drifting machine slows all alike. Returns the
/// median of each name's best contender.
std::map<std::string, double> race(const std::vector<Contender>& contenders, int rounds);

}  // namespace bench
