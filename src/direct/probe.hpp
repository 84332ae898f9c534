// What a few solves show of factors, and of the matrix that they came from.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "direct/factors.hpp"
#include "direct/rank.hpp"

namespace treadle::detail {

/// Arbitrary values, the same in every run. Solving for them shows how large an inverse is.
template <class W>
std::vector<W> probe_vector(std::int64_t size) {
  std::minstd_rand random;
  std::vector<W> values(size);
  for (W& value : values) value = static_cast<double>(random()) * 0x1p-30 - 0.5;
  return values;
}

template <Scalar W>
double norm_of(const std::vector<W>& values) {
  double sum = 0;
  for (const W value : values) sum += squared(value);
  return std::sqrt(sum);
}

struct RankFinding {
  Rank rank = Rank::full;     ///< to within the rounding of the entries
  bool is_singular = false;   ///< to working precision
  bool is_stable = true;      ///< false if it is the factors' own errors that blur the rank
  int row = 0;                ///< that depends on others, unless the matrix is regular
  std::vector<bool> is_zero;  ///< whether each pivot stands for one; empty if none does

  bool is_regular() const { return rank == Rank::full && !is_singular; }
};

/// `epsilon` is that of the type which the entries came in.
template <Scalar W>
struct Probe {
  /// It takes no solve unless a pivot is small.
  RankFinding judge_rank(double epsilon) const;

  /// False where the pivots that stand for zeros are not as many as the rank falls short.
  bool solves_consistent_systems() const;

  /// Whether refinement solves for an arbitrary b, and each step leaves at most `rate` of the
  /// residual. The matrix is then regular, and has the inertia of the factors.
  bool converges(double rate) const;

  /// Whether the small pivots have left the factors good without refinement.
  bool is_accurate() const;

  /// For Cholesky, whose pivots are all positive: the one that shows the matrix to be singular.
  const Pivot<W>* false_pivot(double epsilon) const;

  const Factors<W>& factors;
  ScaledRows<W> a;
  Team team;
};

template <Scalar W>
const Pivot<W>& smallest_pivot(const Factors<W>& factors) {
  const Pivot<W>* smallest = factors.pivots().data();
  double least = HUGE_VAL;
  for (const Pivot<W>& pivot : factors.pivots()) {
    if (max_norm(pivot.value) >= least) continue;
    least = std::fmax(0, max_norm(pivot.value));
    smallest = &pivot;
  }
  return *smallest;
}

}  // namespace treadle::detail
