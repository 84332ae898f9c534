// What Solver chooses and computes once for a matrix, besides storing it.
#pragma once

#include <string>
#include <vector>

#include <treadle/solve/solver.hpp>

#include "krylov/space.hpp"
#include "precond/jacobi.hpp"
#include "solve/outcome.hpp"

namespace treadle::detail {

/// About the square root of epsilon.
template <Scalar T>
inline constexpr double kDefaultRtol = kIsSingle<T> ? 1e-4 : 1e-8;

template <Scalar T>
struct Setup {
  /// Throws Error if the options or the matrix are refused.
  Setup(const Rows<T>& a, const SolverOptions& options, const Team& team);

  Method method = Method::cg;
  Preconditioner preconditioner = Preconditioner::jacobi;
  std::vector<std::string> choices;
  Goal goal{};
  DiagonalScaling<T> scaling;
  Buffer<Real<T>> row_weights;
  Csr<T> entries;  ///< kept only in single precision, to compute residuals in double
};

}  // namespace treadle::detail
