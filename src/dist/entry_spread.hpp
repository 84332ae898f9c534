#pragma once

#include <algorithm>
#include <cmath>

#include "dist/tuning.hpp"

namespace treadle::detail {

/// How the entries of a square matrix lie on the ranks, and whether they had better move.
struct EntrySpread {
  double entries;
  double cut;
  double fullest;     ///< the most entries of a rank
  double neighbours;  ///< and the most ranks that one hears from

  /// The most ranks on which the work of a product would still outweigh its messages.
  int ranks_that_pay(int most) const {
    const double messages =
        tuning::kCyclesPerMessage * std::clamp(neighbours, 1.0, tuning::kMostNeighbours);
    return static_cast<int>(
        std::clamp<double>(tuning::kCyclesPerEntry * entries / messages, 1, most));
  }

  /// For a matrix on `count` ranks: the same count, or at most half of it.
  int ranks_to_gather_on(int count, int most) const {
    const int paying = ranks_that_pay(std::min(count, most));
    return paying == count ? count : std::min(paying, count / 2);
  }

  bool cuts_too_much(double rows_a_rank) const {
    return cut > entries * std::max(tuning::kLeastPoorCut,
                                    tuning::kPoorCutFaces / std::cbrt(rows_a_rank));
  }
};

}  // namespace treadle::detail
