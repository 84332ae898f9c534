#pragma once

#include <vector>

#include "mpi/world.hpp"

namespace treadle::test {

/// This rank's uneven share of the rows of a matrix, which must outlive it.
template <Scalar T>
struct OwnLines {
  explicit OwnLines(const Csr<T>& all) : length(all.cols()) {
    const auto [begin, end] = uneven_share(all.rows());
    const std::int64_t first = all.offsets()[begin];
    for (auto i = begin; i <= end; ++i)
      offsets.push_back(static_cast<int>(all.offsets()[i] - first));
    indices.assign(all.columns().begin() + first, all.columns().begin() + all.offsets()[end]);
    values = all.values().subspan(first, indices.size());
  }

  mpi::Matrix<T> as_rows(const mpi::MatrixOptions& options = {}) const {
    return mpi::Matrix<T>::from_rows(MPI_COMM_WORLD, length, offsets, indices, values, options);
  }
  mpi::Matrix<T> as_columns(const mpi::MatrixOptions& options = {}) const {
    return mpi::Matrix<T>::from_columns(MPI_COMM_WORLD, length, offsets, indices, values, options);
  }
  mpi::Solver<T> solver_of_rows(const SolverOptions& options = {},
                                const SolverHints<T>& hints = {}) const {
    return mpi::Solver<T>::from_rows(MPI_COMM_WORLD, length, offsets, indices, values, options,
                                     hints);
  }
  mpi::Solver<T> solver_of_columns(const SolverOptions& options = {}) const {
    return mpi::Solver<T>::from_columns(MPI_COMM_WORLD, length, offsets, indices, values, options);
  }

  std::int64_t length;
  std::vector<int> offsets;
  std::vector<std::int64_t> indices;
  std::span<const T> values;
};

/// An uneven share of the entries.
template <Scalar T>
Triplets<T> some_entries(const Csr<T>& a) {
  const mpi::Segment own = uneven_share(a.nonzeros());
  Triplets<T> entries{a.rows(), a.cols(), Buffer<int>(own.size()), Buffer<int>(own.size()),
                      Buffer<T>(own.size())};
  for (auto k = own.begin; k < own.end; ++k) {
    entries.row_indices[k - own.begin] =
        static_cast<int>(std::ranges::upper_bound(a.offsets(), k) - a.offsets().begin() - 1);
    entries.column_indices[k - own.begin] = a.columns()[k];
    entries.values[k - own.begin] = a.values()[k];
  }
  return entries;
}

template <class T>
std::span<T> segment_of(std::vector<T>& whole, mpi::Segment own) {
  return std::span(whole).subspan(own.begin, own.size());
}

}  // namespace treadle::test
