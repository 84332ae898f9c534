// The automatic choice: the steps to try, from the likely fastest to the surest.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include <treadle/solve/solver.hpp>

#include "solve/facts.hpp"
#include "solve/tolerance.hpp"

namespace treadle::detail {

inline constexpr double kEndless = HUGE_VAL;

constexpr bool is_direct(Method method) {
  return method == Method::lu || method == Method::cholesky || method == Method::qr;
}

constexpr bool is_cg(Method method) {
  return method == Method::cg || method == Method::pipelined_cg;
}

/// Those that need a Hermitian matrix, and a definite preconditioner.
constexpr bool is_lanczos(Method method) {
  return is_cg(method) || method == Method::minres;
}

struct Rung {
  Method method;
  Preconditioner preconditioner;
  /// The step is given up once it seems to need this many more iterations. LU and QR are not begun
  /// if they need this many operations, nor Cholesky if this many cycles for all the expected
  /// solves.
  double patience;
  std::string why;
  bool only_if_indefinite = false;
};

/// Never empty. Every rung has the method and the preconditioner that the options name.
std::vector<Rung> ladder_for(const Facts& a, const SolverOptions& options, const Goal& goal);

}  // namespace treadle::detail
