#pragma once

#include "precond/precond.hpp"

namespace treadle::detail {

/// What a polynomial in D^-1 A needs to know.
template <Scalar T>
struct Spectrum {
  /// D^-1, with D the diagonal of A, enlarged in single rows that would raise the radius much.
  Buffer<T> inverse_diagonal;
  double radius = 0;         ///< a little more than the largest eigenvalue of D^-1 A
  bool is_dominant = false;  ///< whether no row's 1-norm is much over twice its diagonal
};

/// Collective. By Gershgorin's bound, or a few Lanczos steps. `a.op` is the host's, or null.
template <Scalar T>
Spectrum<T> estimate_spectrum(const PrecondMatrix<T>& a, const Host& host);

}  // namespace treadle::detail
