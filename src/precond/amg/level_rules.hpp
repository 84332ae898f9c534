// Decisions on the levels of multigrid that rest on their sizes alone, so that a plan can foresee
// them.
#pragma once

#include "precond/tuning.hpp"

namespace treadle::detail {

/// Whether a coarse level goes to a single rank, which hardly notices it beside its share of the
/// finest, or could factor it even if it were dense.
inline bool suits_one_rank(double rows, double entries, double own_finest_entries) {
  return tuning::kSlightLevel * entries <= own_finest_entries || rows <= tuning::kMostDenseRows ||
         rows * rows * rows / 3 <= tuning::kCoarsestCycles * own_finest_entries;
}

/// Which levels a cycle visits twice for each visit of the one above.
class SecondVisits {
 public:
  explicit SecondVisits(double finest_entries) : entries_(finest_entries) {}

  /// For each level in turn but the last.
  bool includes(double entries) {
    if (tuning::kCheapLevel * entries > entries_) return false;
    entries_ = entries;
    return true;
  }

 private:
  double entries_;  // of the last level to double the visits
};

}  // namespace treadle::detail
