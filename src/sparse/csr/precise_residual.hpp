#pragma once

#include "core/doubled.hpp"
#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// For the rows from `first` up to `end`: r -= A x in double-double arithmetic, and
/// terms = |A| |x| + |r| as r was before.
template <Scalar T>
void subtract_precisely(const Rows<T>& a, const Doubled<Wide<T>>* x, Doubled<Wide<T>>* r,
                        double* terms, std::int64_t first, std::int64_t end);

/// The same with x and r in double precision: r -= A x is rounded once.
template <Scalar W>
void subtract_rounded(const Rows<W>& a, const W* x, W* r, std::int64_t first, std::int64_t end);

/// y = A x, rounded once. It lies in the range of A however much the terms cancel.
template <Scalar T>
void multiply_precisely(const Rows<Wide<T>>& a, const Wide<T>* x, T* y, const Team& team);

}  // namespace treadle::detail
