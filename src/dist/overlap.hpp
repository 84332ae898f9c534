// A matrix with no ghost rows gains copies of other ranks' rows. All calls are collective.
#pragma once

#include <functional>

#include "dist/dist_csr.hpp"
#include "sparse/csr/stacked_rows.hpp"

namespace treadle::detail {

/// The rows of a square matrix, which it borrows, and of each ghost j the diagonal and the mirror
/// images a(j, i) of this rank's entries.
template <Scalar T>
class Mirrored {
 public:
  Mirrored(const DistCsr<T>& a, const Team& team);

  StackedRows<T> rows() const { return {own_, rows_of(ghosts_)}; }

 private:
  Rows<T> own_;
  Csr<T> ghosts_;
};

using RowFilter = std::function<bool(std::int32_t)>;

/// A square matrix with one layer of overlap, as in additive Schwarz: `local` is square, and its
/// ghost rows are copies of their owners'. They bring further ghosts, whose rows stay empty, as
/// do the copies of a row i for which `is_wanted(i)` fails on its owner.
template <Scalar T>
DistCsr<T> with_overlap(const DistCsr<T>& a, const Team& team, const RowFilter& is_wanted = {});

/// `b` with a row for each local column of `left`, so that their local parts can be multiplied.
template <Scalar T>
DistCsr<T> right_factor(const IndexMap& left, const DistCsr<T>& b, const Team& team);

}  // namespace treadle::detail
