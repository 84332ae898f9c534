// Rows with only a diagonal value, as finite-element codes leave their Dirichlet conditions. Each
// gives its unknown at once, and what remains is often symmetric where the whole is not.
#pragma once

#include <cstdint>
#include <vector>

#include "dist/dist_csr.hpp"
#include "sparse/csr/stacked_rows.hpp"

namespace treadle::detail {

template <Scalar T>
struct DirichletRow {
  std::int64_t index;
  T diagonal;
};

template <Scalar T>
std::vector<DirichletRow<T>> find_dirichlet_rows(const Rows<T>& a);

/// Symmetric elimination, as PETSc's MatZeroRowsColumns does it: A with zeros in the columns that
/// are `fixed`, and `diagonal` in those rows. It keeps as much of its pattern as is symmetric, so
/// that blocks stay blocks.
template <Scalar T>
Csr<T> eliminate_dirichlet(const StackedRows<T>& square, const Buffer<bool>& fixed, T diagonal,
                           const Team& team);

}  // namespace treadle::detail
