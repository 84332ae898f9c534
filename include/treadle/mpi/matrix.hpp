#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include <treadle/core/indices.hpp>
#include <treadle/core/scalar.hpp>
#include <treadle/mpi/csr.hpp>
#include <treadle/sparse/matrix.hpp>

namespace treadle::mpi {

struct MatrixOptions {
  Exchange exchange = Exchange::neighbours;  ///< the same on every rank
  int threads = 0;                           ///< of this rank; 0: as many as it may use
};

/// The indices [begin, end) of a vector that one rank holds.
struct Segment {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  std::int64_t size() const { return end - begin; }
};

/// A sparse matrix whose rows, or columns, lie on the ranks of a communicator: rank 0 has the
/// first few, rank 1 the next, and so on. A rank may have none.
///
/// It owns its data and a duplicate of the communicator, and takes one product at a time. After a
/// move it may only be assigned to or destroyed.
template <Scalar T>
class Matrix {
 public:
  /// Takes this rank's rows in compressed form, with columns counted across the whole matrix. A row
  /// may list them in any order; values of a repeated column are summed.
  static Matrix from_rows(MPI_Comm ranks, std::int64_t cols, Indices offsets, Indices columns,
                          std::span<const T> values, const MatrixOptions& options = {});

  /// The same for this rank's columns.
  static Matrix from_columns(MPI_Comm ranks, std::int64_t rows, Indices offsets,
                             Indices row_indices, std::span<const T> values,
                             const MatrixOptions& options = {});

  /// With the layout, the exchange and the threads of `a`. Its distributions say which entries the
  /// segments hold, and of a Segment only the size has a meaning.
  explicit Matrix(Csr<T> a);

  Matrix(Matrix&&) noexcept;
  Matrix& operator=(Matrix&&) noexcept;
  ~Matrix();

  /// y = alpha op(A) x + beta y, for this rank's segments of both, which change places for a
  /// transpose. They must not overlap. All ranks give the same options, and several vectors are
  /// column-major.
  void multiply(std::span<const T> x, std::span<T> y, const MultiplyOptions<T>& options = {});

  /// Takes a matrix of the same size. If it lies by rows or by columns, this rank may give its own,
  /// as it would for a new one. Triplets may come from any rank, in any layout. After a refusal the
  /// matrix is as it was.
  void update(Indices offsets, Indices indices, std::span<const T> values);
  void update(Triplets<T> entries);

  std::int64_t rows() const;
  std::int64_t cols() const;

  /// y is partitioned as the rows were given, or x as the columns were. The other is partitioned in
  /// the same way if the matrix is square, and evenly if it is not.
  Segment x_segment() const;
  Segment y_segment() const;

  /// As those of treadle::Matrix, for the block in which this rank does most of its work.
  std::string format() const;
  int threads() const;

 private:
  class State;
  explicit Matrix(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace treadle::mpi
