#pragma once

#include "krylov/host_space.hpp"
#include "precond/inverse.hpp"

namespace treadle::detail {

/// A little more than the largest eigenvalue of D^-1 A, given the inverse of the diagonal D.
/// Where single rows would raise it much, their element of D is enlarged instead.
template <Scalar T>
double top_of_spectrum(const Target<T>& a, T* inverse_diagonal, const HostSpace<T>& space);

}  // namespace treadle::detail
