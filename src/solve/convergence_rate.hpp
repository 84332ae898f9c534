#pragma once

#include <algorithm>
#include <cmath>
#include <vector>
#include "solve/tuning.hpp"

namespace treadle::detail {

/// Extrapolates the rate of the later half of the iterations so far, to see how many more are
/// needed.
class ConvergenceRate {
 public:
  explicit ConvergenceRate(double iterations) : allowed_(iterations) {}

  /// Takes how many times too large the residual is after an iteration. True if the rest seems to
  /// need more than the iterations that are allowed.
  bool is_too_slow(double excess) {
    if (std::isinf(allowed_)) return false;
    least_.push_back(least_.empty() ? excess : std::min(least_.back(), excess));
    const auto done = static_cast<double>(least_.size());
    if (done < std::max(tuning::kLeastTrialIterations, tuning::kShareOnTrial * allowed_))
      return false;
    const double gain = std::log(least_[least_.size() / 2] / least_.back());
    return std::log(least_.back()) * done / 2 > allowed_ * gain;
  }

  void restart() { least_.clear(); }

 private:
  double allowed_;
  std::vector<double> least_;
};

}  // namespace treadle::detail
