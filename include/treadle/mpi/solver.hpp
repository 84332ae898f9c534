#pragma once

#include <treadle/mpi/matrix.hpp>
#include <treadle/solve/solver.hpp>

namespace treadle::mpi {

/// A treadle::Solver for a matrix that is distributed as a Matrix is. All ranks give the same
/// options, but for `threads` and `max_memory`, which are each one's own. Hints are for this rank's
/// segment.
///
/// It owns its data, and takes one solve at a time. After a move it may only be assigned to or
/// destroyed.
template <Scalar T>
class Solver {
 public:
  /// Takes this rank's rows, as Matrix does.
  static Solver from_rows(MPI_Comm ranks, std::int64_t cols, Indices offsets, Indices columns,
                          std::span<const T> values, const SolverOptions& options = {},
                          const SolverHints<T>& hints = {});

  /// The same for this rank's columns.
  static Solver from_columns(MPI_Comm ranks, std::int64_t rows, Indices offsets,
                             Indices row_indices, std::span<const T> values,
                             const SolverOptions& options = {}, const SolverHints<T>& hints = {});

  /// The set-up works on rows, so any other layout is a second copy, for the method's products.
  explicit Solver(Csr<T> a, const SolverOptions& options = {}, const SolverHints<T>& hints = {});

  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;
  ~Solver();

  /// Takes this rank's segments, and gives every rank the same report. Any rank may have a
  /// `progress` callback, and stop the solve for all.
  Report solve(std::span<const T> b, std::span<T> x, const SolveOptions& options = {});

  /// These four are as those of treadle::Solver, for segments.
  Report solve_transpose(std::span<const T> b, std::span<T> x, const SolveOptions& options = {});
  Report solve_adjoint(std::span<const T> b, std::span<T> x, const SolveOptions& options = {});
  std::vector<Report> solve_block(std::span<const T> b, std::span<T> x, std::int64_t vectors,
                                  Operation operation = Operation::plain,
                                  const SolveOptions& options = {});
  void precondition(std::span<const T> r, std::span<T> z);

  /// Takes a matrix of the same size, in the forms that Matrix::update does, and keeps what it can
  /// of the set-up.
  void update(Indices offsets, Indices indices, std::span<const T> values);
  void update(Triplets<T> entries);

  /// As `x_segment` and `y_segment` of a Matrix.
  Segment x_segment() const;
  Segment b_segment() const;

 private:
  class State;
  explicit Solver(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace treadle::mpi
