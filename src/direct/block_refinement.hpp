// Iterative refinement of several solutions at once, so that each step reads the factors once.
#pragma once

#include "direct/decomposition.hpp"
#include "dist/components.hpp"

namespace treadle::detail {

/// A, or its transpose, with its independent parts.
template <Scalar W>
struct RefinedMatrix {
  RefinedMatrix(DistCsr<W> matrix, const Team& team) : csr(std::move(matrix)), parts(csr, team) {}

  DistCsr<W> csr;
  Components parts;
};

/// Solves until each part of each x has an error far under kDefaultError of its largest value, or
/// gets no better. Residuals are taken in double-double arithmetic. Returns false if some x is left
/// with no digit. `a` is the transpose unless the operation is plain, and b may be x.
template <Scalar T>
bool solve_refined(const Decomposition<Wide<T>>& factors, const RefinedMatrix<Wide<T>>& a,
                   const T* b, T* x, const SubstitutionOptions& options, const Team& team);

}  // namespace treadle::detail
