// Eigen's sparse matrices and dense arrays, as Treadle takes them.
#pragma once

#include <Eigen/SparseCore>
#include <cstdint>
#include <span>
#include <type_traits>

#include <treadle/core/error.hpp>
#include <treadle/sparse/csr.hpp>

namespace treadle {

/// Copies a sparse matrix, map or expression of either storage order. For one that stores a single
/// triangle, pass `Eigen::SparseMatrix<T>(a.selfadjointView<Eigen::Lower>())`.
template <class Derived, Scalar T = typename Derived::Scalar>
Csr<T> from_eigen(const Eigen::SparseMatrixBase<Derived>& a, ThreadOptions options = {}) {
  using Own = typename Derived::StorageIndex;
  using Index = std::conditional_t<sizeof(Own) < 4, int, Own>;
  constexpr int kOrder = Derived::IsRowMajor ? Eigen::RowMajor : Eigen::ColMajor;
  using Compressed = Eigen::SparseMatrix<T, kOrder, Index>;

  const auto convert = [&](const Compressed& whole) {
    const std::span offsets(whole.outerIndexPtr(), whole.outerSize() + 1);
    const std::span indices(whole.innerIndexPtr(), whole.nonZeros());
    const std::span values(whole.valuePtr(), whole.nonZeros());
    return Derived::IsRowMajor
               ? Csr<T>({whole.rows(), whole.cols(), offsets, indices, values}, options)
               : Csr<T>::from_csc(whole.rows(), whole.cols(), offsets, indices, values, options);
  };
  if constexpr (std::is_same_v<Derived, Compressed>) {
    if (a.derived().isCompressed()) return convert(a.derived());
  }
  Compressed copy = a.derived();
  copy.makeCompressed();
  return convert(copy);
}

/// The memory of a dense vector, or of a matrix as its columns one after another. It is not copied,
/// so one with gaps, or stored by rows, is an Error.
template <class Dense>
  requires requires(Dense& dense) { dense.innerStride(), dense.data(); }
auto as_span(Dense&& dense) {
  using Plain = typename std::remove_cvref_t<Dense>::PlainObject;
  static_assert(!std::is_same_v<std::remove_const_t<Dense>, Plain>, "the span would dangle");
  const bool by_columns =
      int{std::remove_cvref_t<Dense>::IsRowMajor} == 0 || dense.rows() <= 1 || dense.cols() <= 1;
  const bool has_gaps = (dense.innerSize() > 1 && dense.innerStride() != 1) ||
                        (dense.outerSize() > 1 && dense.outerStride() != dense.innerSize());
  if (has_gaps || !by_columns) throw Error("the array is not stored by columns without gaps");
  return std::span(dense.data(), dense.size());
}

}  // namespace treadle
