#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "solve/tuning.hpp"

namespace treadle::detail {

struct Allowance {
  /// A method is given up once it seems to need more than so many further iterations.
  double iterations = HUGE_VAL;
  /// It is not judged before so many.
  double trial = tuning::kShareOnTrial * iterations;
};

/// Extrapolates the rate of the later half of the iterations so far, to see how many more are
/// needed.
class ConvergenceRate {
 public:
  explicit ConvergenceRate(const Allowance& allowed) : allowed_(allowed) {}

  /// Takes how many times too large the residual is after an iteration. Krylov methods often start
  /// slowly, so the earlier it is, the further the forecast must exceed the allowance.
  bool is_too_slow(double excess) {
    if (std::isinf(allowed_.iterations)) return false;
    least_.push_back(least_.empty() ? excess : std::min(least_.back(), excess));
    const auto done = static_cast<double>(least_.size());
    if (done < std::max(tuning::kLeastTrialIterations, allowed_.trial)) return false;
    const double doubt = std::max(1.0, tuning::kShareOnTrial * allowed_.iterations / done);
    const double gain = std::log(least_[least_.size() / 2] / least_.back());
    return std::log(least_.back()) * done / 2 > doubt * allowed_.iterations * gain;
  }

  void restart() { least_.clear(); }

 private:
  Allowance allowed_;
  std::vector<double> least_;
};

}  // namespace treadle::detail
