// Predicts a solve by multigrid on ranks of one thread, without MPI.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <treadle/model/machine.hpp>
#include <treadle/solve/solver.hpp>

namespace treadle {

inline constexpr int kMostRanksOfASolve = 100'000;

struct SolvePlanOptions {
  int max_ranks = 16;  ///< it is considered, with the powers of two below it
  /// Extrapolates to a matrix of the same kind with so many rows, in compact parts.
  std::optional<std::int64_t> rows = std::nullopt;
  std::optional<double> rtol = std::nullopt;  ///< as in SolverOptions
};

struct SolvePrediction {
  int ranks = 1;
  double setup_seconds = 0;
  double solve_seconds = 0;
  std::vector<int> level_ranks;  ///< that have rows of each level

  double seconds() const { return setup_seconds + solve_seconds; }
};

struct SolvePlan {
  std::vector<std::int64_t> level_rows;
  std::int64_t iterations = 0;
  std::vector<SolvePrediction> predictions;  ///< by rising count, from one rank on

  /// The fewest ranks that come close to the fastest time.
  const SolvePrediction& best() const;
  /// The most of those up to the best that each do at least half the work of a single rank.
  const SolvePrediction& thrifty() const;
};

/// Sets multigrid up and solves once, on one thread. That gives the levels, the iterations and the
/// time of the arithmetic, so it should run on an idle core like those of the ranks. Throws Error
/// if multigrid does not solve the system.
template <Scalar T>
SolvePlan predict_solves(const Csr<T>& a, const Machine& machine = {},
                         const SolvePlanOptions& options = {}, const SolverHints<T>& hints = {});

}  // namespace treadle
