// A rung of the ladder, set up for one matrix.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "krylov/gmres.hpp"
#include "solve/ladder.hpp"
#include "solve/system.hpp"

namespace treadle::detail {

template <Scalar T>
struct Stage {
  Method method;
  std::optional<Reason> skipped = std::nullopt;
  std::string detail;
  AnyInverse<T> inverse = nullptr;  ///< the preconditioner, or the factors
  GmresShape shape = {};
  bool singular = false;   ///< as the factors show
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

/// `rows` are those of the system's matrix, or null to have them read from it. `lu_flops` is what
/// an earlier ordering has shown, or 0.
template <Scalar T>
Stage<T> make_stage(const Rung& rung, const System<T>& system, const Rows<T>* rows,
                    const Wishes<T>& wishes, double lu_flops);

}  // namespace treadle::detail
