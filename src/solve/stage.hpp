// A rung of the ladder, set up for one matrix.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "direct/rank.hpp"
#include "krylov/gmres.hpp"
#include "precond/inverse.hpp"
#include "solve/ladder.hpp"

namespace treadle::detail {

template <Scalar T>
struct Stage {
  Method method;
  std::optional<Reason> skipped = std::nullopt;
  std::string detail;
  AnyInverse<T> inverse = nullptr;  ///< the preconditioner, or the factors
  GmresShape shape = {};
  bool singular = false;  ///< as the factors show
  Rank rank = Rank::full;
  bool is_damped = false;  ///< the factors leave out the least singular values
  bool inherited = false;  ///< from the matrix before an update
  double lu_flops = 0;
};

/// What the caller has asked for and knows.
template <Scalar T>
struct Wishes {
  SolverOptions options;
  Goal goal;
  LinearMap<T> preconditioner;
  std::vector<T> near_null;
};

/// Checks the options, and fills in the defaults for a matrix of this shape.
template <Scalar T>
Wishes<T> wishes_for(const Facts& shape, std::int64_t own_cols, SolverOptions options,
                     const SolverHints<T>& hints);

/// Skips the stage unless it fits.
template <Scalar T>
bool fits_or_skips(Stage<T>& stage, double bytes, double room);

/// What one takes in memory.
struct UnitBytes {
  double vector;
  double matrix;
};

/// Whether an iterative stage fits in `room_for(bytes wanted)`, which also limits the restart of
/// GMRES. Skips the stage if not.
template <Scalar T>
bool find_room(Stage<T>& stage, const Rung& rung, std::int64_t rows, std::optional<int> restart,
               UnitBytes bytes, const std::function<double(double)>& room_for);

}  // namespace treadle::detail
