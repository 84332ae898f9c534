#pragma once

#include "precond/precond.hpp"

namespace treadle::detail {

/// What `make` gives for the matrix, or, where the caller's numbering is scattered, for the matrix
/// in a better one. That serves the cache, and incomplete factors also drop less.
template <Scalar T>
AnyPrecond<T> make_renumbered(PrecondFactory<Host, T> make, const Host& host,
                              const PrecondMatrix<T>& a, const PrecondOptions<T>& options);

/// The same as a factory.
template <Scalar T, PrecondFactory<Host, T> kMake>
AnyPrecond<T> with_renumbering(const Host& host, const PrecondMatrix<T>& a,
                               const PrecondOptions<T>& options) {
  return make_renumbered(kMake, host, a, options);
}

}  // namespace treadle::detail
