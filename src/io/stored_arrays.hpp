// From the arrays of a binary file, which are not yet checked, to a matrix. Errors give the cause
// alone.
#pragma once

#include <array>

#include "io/reading.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle::detail {

struct MatrixShape {
  /// Refuses one that is past the limits, or whose rows alone would not fit in memory.
  MatrixShape(std::int64_t height, std::int64_t width);

  std::int64_t rows;
  std::int64_t cols;
};

/// Values with up to three indices, in C or in Fortran order.
template <Scalar T>
struct StoredValues {
  T at(std::int64_t i, std::int64_t j, std::int64_t k = 0) const {
    return by_columns ? all[i + shape[0] * (j + shape[1] * k)]
                      : all[(i * shape[1] + j) * shape[2] + k];
  }

  Buffer<T> all;
  std::array<std::int64_t, 3> shape{};
  bool by_columns = false;
};

template <Scalar T>
Csr<T> from_stored_rows(MatrixShape shape, Buffer<std::int64_t> offsets,
                        Buffer<std::int32_t> columns, Buffer<T> values, const Team& team);

/// Compressed rows of dense blocks, whose zeros are kept.
template <Scalar T>
Csr<T> from_stored_blocks(MatrixShape shape, const Buffer<std::int64_t>& offsets,
                          const Buffer<std::int32_t>& columns, const StoredValues<T>& blocks,
                          const Team& team);

/// Diagonal d has a(j - offsets[d], j) at (d, j). Zeros are dropped.
template <Scalar T>
Csr<T> from_stored_diagonals(MatrixShape shape, const Buffer<std::int64_t>& offsets,
                             const StoredValues<T>& diagonals, const Team& team);

/// Refuses NaN and infinity if the options ask for that.
template <Scalar T>
void check_finite_entries(const Csr<T>& a, const Reading& reading);

}  // namespace treadle::detail
