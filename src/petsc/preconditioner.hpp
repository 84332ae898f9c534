// What a PC of type treadle holds and does. All calls are collective.
#pragma once

#include <petscpc.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <treadle/mpi/solver.hpp>

#include "petsc/calls.hpp"
#include "petsc/options.hpp"

namespace treadle::petsc {

/// A fault of the numbers. PETSc reports those as a reason, so that a program can recover.
struct Failure {
  PCFailedReason reason = PC_NOERROR;
  std::string message;

  explicit operator bool() const { return reason != PC_NOERROR; }
};

/// What a matrix tells multigrid beside its entries.
struct Hints {
  int block_size = 0;
  std::vector<PetscScalar> near_null;

  bool operator==(const Hints&) const = default;
};

struct Points {
  std::vector<double> values;
  int dimensions = 3;
};

/// For -ksp_view.
struct History {
  int setups = 0;
  int updates = 0;
  int block_size = 0;
  int near_null_vectors = 0;
  bool uses_coordinates = false;
  std::optional<Report> last_solve;
  Failure last_failure;
};

class Pc {
 public:
  /// Each of these two takes effect at the next `set_up`.
  void set_options(const Options& options);
  void set_points(Points points);

  /// Sets up for `pmat`, or only updates the values if the options and the hints have stayed.
  /// `amat` gives the null spaces that `pmat` lacks.
  Failure set_up(Mat amat, Mat pmat);

  /// z is the solution for r, or with `precondition_only` an approximation. It is infinite after a
  /// failure, which is how PETSc's Krylov methods learn of one.
  Failure apply(Operation operation, Vec r, Vec z);

  /// Keeps only the options.
  void reset();

  const Options& options() const { return options_; }
  const Failure& setup_failure() const { return setup_failure_; }
  const History& history() const { return history_; }

 private:
  using Solver = mpi::Solver<PetscScalar>;

  void take_matrix(Mat amat, Mat pmat);
  void take_hints(Mat amat, Mat pmat);
  std::unique_ptr<Solver> new_solver(Operation operation, Mat aij) const;
  void invert(Operation operation, Vec r, Vec z);

  Options options_;
  Points points_;
  Hints hints_;
  History history_;
  Failure setup_failure_;
  Owned<Mat> matrix_;
  Owned<MatNullSpace> right_null_;
  Owned<MatNullSpace> left_null_;
  Owned<Vec> projected_;
  std::unique_ptr<Solver> solver_;
  std::unique_ptr<Solver> transposed_;  // only for `precondition_only`, and made on demand
};

}  // namespace treadle::petsc
