// The steps of `solve` that are the same wherever it computes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "commands/commands.hpp"
#include "commands/operands.hpp"
#include "device.hpp"
#include "output/progress_monitor.hpp"

namespace treadle::cli {

struct SolveVectors {
  Vectors b;
  Vectors x0;
  std::vector<Vectors> near_null;
  std::string b_source;
  std::vector<double> points;  ///< one after another
  int dimensions = 0;

  std::int64_t columns() const { return b ? b->count : 1; }
  bool has_complex() const;
  void describe(Summary& summary) const;

  /// One after another.
  template <Scalar T>
  std::vector<T> take_near_null();
};

/// `own_b` is that of the matrix's file.
SolveVectors read_solve_vectors(Vectors own_b, const MatrixSize& a, const Arguments& arguments);

/// The default b.
template <Scalar T>
std::vector<T> times_ones(const Csr<T>& a, int threads);
void warn_of_zero_b();

/// What the solves for the columns of b come to.
struct WorstColumn {
  Report report;
  std::int64_t column = 0;  ///< counted from 0
  std::int64_t solved = 0;  ///< of all columns
  std::int64_t columns = 1;
};

/// The columns of b, and those of x, lie one after another, and may be a rank's segments. With a
/// monitor, progress is shown and Ctrl-C stops the solve.
template <Scalar T>
WorstColumn solve_columns(const SolveFunction<T>& solve, std::span<const T> b, std::span<T> x,
                          std::int64_t columns, const Arguments& arguments,
                          ProgressMonitor* monitor);

/// Says how the solve ended, and writes the whole x and the plot where they are wanted.
template <Scalar T>
Status conclude(WorstColumn worst, const SolveTimes& times, std::span<const T> x,
                const Arguments& arguments, Summary& summary);

}  // namespace treadle::cli
