// Vectors that a file holds side by side, as the columns of an array.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/reading.hpp"

namespace treadle::detail {

/// What an array of some shape is taken for.
struct VectorShape {
  /// A single row is one vector, unless several of length 1 are wanted or the shape is to be kept.
  VectorShape(std::int64_t rows, std::int64_t cols, const Reading& reading);

  std::int64_t length;
  std::int64_t count;
  std::optional<std::string> objection;  ///< why the options do not allow it
};

/// The values of `by_rows`, one column after another.
template <Scalar T>
std::vector<T> by_columns(std::vector<T> by_rows, std::int64_t cols) {
  if (cols == 1) return by_rows;
  const std::int64_t rows = std::ssize(by_rows) / cols;
  std::vector<T> values(by_rows.size());
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t j = 0; j < cols; ++j) values[j * rows + row] = by_rows[row * cols + j];
  }
  return values;
}

/// Every value of `a`, zeros included, one column after another.
template <Scalar T>
std::vector<T> by_columns(const Csr<T>& a) {
  std::vector<T> values(a.rows() * a.cols());
  for (std::int64_t row = 0; row < a.rows(); ++row) {
    for (std::int64_t k = a.offsets()[row]; k < a.offsets()[row + 1]; ++k) {
      values[a.columns()[k] * a.rows() + row] = a.values()[k];
    }
  }
  return values;
}

/// The matrix of `count` columns that lie one after another. It keeps -0.
template <Scalar T>
Csr<T> without_zeros(std::span<const T> values, std::int64_t count, const Team& team);

template <std::floating_point R>
MatrixFile<R> as_matrix(AnyFile<R> contents, const Stream& in, const Reading& reading);

/// Of a matrix, its right-hand sides or, if it has none, its columns.
template <std::floating_point R>
DenseColumns<R> as_columns(AnyFile<R> contents, const Stream& in, const Reading& reading);

/// Refuses NaN and infinity if the options ask for that.
template <Scalar T>
void check_finite_columns(std::span<const T> values, std::int64_t count, const Stream& in,
                          const Reading& reading);

}  // namespace treadle::detail
