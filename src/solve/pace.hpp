#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace treadle::detail {

/// Foresees, from the later half of the iterations so far, how many more a method will need.
class Pace {
 public:
  explicit Pace(double patience) : patience_(patience) {}

  /// Takes how many times too large the residual is after an iteration. True if the rest seems to
  /// need more than the patience.
  bool is_too_slow(double excess) {
    if (std::isinf(patience_)) return false;
    least_.push_back(least_.empty() ? excess : std::min(least_.back(), excess));
    const auto done = static_cast<double>(least_.size());
    if (done < std::max(kLeastTrial, kShareOnTrial * patience_)) return false;
    const double gain = std::log(least_[least_.size() / 2] / least_.back());
    return std::log(least_.back()) * done / 2 > patience_ * gain;
  }

  void restart() { least_.clear(); }

 private:
  // Krylov methods often start slowly.
  static constexpr double kLeastTrial = 10;
  static constexpr double kShareOnTrial = 0.25;

  double patience_;
  std::vector<double> least_;
};

}  // namespace treadle::detail
