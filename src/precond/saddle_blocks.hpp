// A matrix seen as a saddle point [K G; H C]. K has the rows whose diagonal has the commoner sign,
// wherever they stand, and C the constraints: the rows with a zero or the other sign.
#pragma once

#include "core/scalar.hpp"
#include "sparse/rows.hpp"

namespace treadle::detail {

template <Scalar T>
struct SaddleBlocks {
  SaddleBlocks(const Rows<T>& a, int sign, const Team& team);

  /// C - H diag(K)^-1 G. Throws std::bad_alloc if that might have more than `most_entries`, as a
  /// dense row or column makes it.
  Csr<T> approximate_complement(const T* inverse_diagonal, double most_entries,
                                const Team& team) const;

  Buffer<std::int32_t> unknowns;  ///< the rows of A that K has
  Buffer<std::int32_t> constraints;
  Csr<T> k, g, h, c;
};

}  // namespace treadle::detail
