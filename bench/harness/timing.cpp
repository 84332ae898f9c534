#include "harness/timing.hpp"

#include <omp.h>

#include <algorithm>

namespace bench {
namespace {

constexpr double kBatchSeconds = 1e-3;
// Long enough for threads to settle on their cores and for the clock speed to follow.
constexpr double kWarmUpSeconds = 10e-3;
// A call this long warms itself up.
constexpr double kLongCallSeconds = 0.25;
constexpr int kBatches = 3;

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double take_turn(const std::function<double(std::int64_t)>& time_batch) {
  std::int64_t calls = 1;
  double last = time_batch(calls);
  if (last > kLongCallSeconds) return last;
  double warm = last;
  while (warm < kWarmUpSeconds) {
    if (last < kBatchSeconds) calls *= 2;
    last = time_batch(calls);
    warm += last;
  }
  std::vector<double> batches(kBatches);
  for (double& seconds : batches) seconds = time_batch(calls) / static_cast<double>(calls);
  return median(batches);
}

std::map<std::string, double> race(const std::vector<Contender>& contenders, int rounds) {
  std::vector<std::vector<double>> turns(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      // Idle OpenMP threads spin. Ending them leaves every core to the next contender.
      omp_pause_resource_all(omp_pause_soft);
      turns[i].push_back(contenders[i].turn());
    }
  }
  std::map<std::string, double> best;
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    const double seconds = median(turns[i]);
    double& known = best.try_emplace(contenders[i].name, seconds).first->second;
    known = std::min(known, seconds);
  }
  return best;
}

}  // namespace bench
