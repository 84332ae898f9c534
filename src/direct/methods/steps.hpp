// The solvers that `make_ldlt` and `make_lu` try in turn. Each declines a rank that is too low for
// it.
#pragma once

#include "direct/methods/direct_solver.hpp"
#include "direct/symmetry.hpp"

namespace treadle::detail {

/// Factors A itself. A singular one must leave factors that solve its consistent systems.
template <Scalar T>
AnyDirectSolver<T> make_square(const DistCsr<T>& a, const DirectOptions& options,
                               Symmetry symmetry);

/// Least squares or least norm by the normal equations, where they keep digits enough for
/// refinement.
template <Scalar T>
AnyDirectSolver<T> make_normal(const DistCsr<T>& a, const DirectOptions& options);

/// The augmented system [d I, A; A', -e I] gives the x that minimises |b - A x|^2 + d e |x|^2.
enum class Damping : std::uint8_t {
  none,   ///< the smaller of the two diagonal blocks is zero
  small,  ///< for any rank; refinement takes it out, but for tiny singular values
};

template <Scalar T>
AnyDirectSolver<T> make_augmented(const DistCsr<T>& a, const DirectOptions& options,
                                  Damping damping);

/// For a description, where the factors are damped.
std::string on_dropped_values(const char* share);

}  // namespace treadle::detail
