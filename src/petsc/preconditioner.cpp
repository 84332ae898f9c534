#include "petsc/preconditioner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "petsc/operands.hpp"

namespace treadle::petsc {
namespace {

// Multigrid takes no larger nodes, and finds its own if it is given 0.
constexpr PetscInt kLargestBlock = 6;

int largest_of_ranks(int own, MPI_Comm ranks) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_INT, MPI_MAX, ranks);
  return own;
}

MatNullSpace attached(PetscErrorCode (*get)(Mat, MatNullSpace*), Mat amat, Mat pmat) {
  MatNullSpace space = nullptr;
  call(get(pmat, &space));
  if (space == nullptr) call(get(amat, &space));
  return space;
}

bool is_finite(std::span<const PetscScalar> values, MPI_Comm ranks) {
  const bool has_fault = std::ranges::any_of(values, [](PetscScalar value) {
    return !std::isfinite(std::real(value)) || !std::isfinite(std::imag(value));
  });
  return largest_of_ranks(has_fault ? 1 : 0, ranks) == 0;
}

/// Runs `work`, which may throw a Failure itself.
template <class Work>
Failure failure_of(const Work& work) {
  try {
    work();
    return {};
  } catch (const Failure& failure) {
    return failure;
  } catch (const NotPositiveDefinite& error) {
    return {PC_FACTOR_NUMERIC_ZEROPIVOT, error.what()};
  } catch (const SingularMatrix& error) {
    return {PC_FACTOR_NUMERIC_ZEROPIVOT, error.what()};
  }
}

PCFailedReason failed_reason(Reason reason) {
  if (reason == Reason::singular) return PC_FACTOR_NUMERIC_ZEROPIVOT;
  return reason == Reason::out_of_memory ? PC_FACTOR_OUTMEMORY : PC_SUBPC_ERROR;
}

Rows finite_rows(Mat aij) {
  Rows rows = rows_of(aij);
  if (is_finite(rows.values, ranks_of(aij))) return rows;
  throw Failure{PC_FACTOR_OTHER, "the matrix holds NaN or infinity"};
}

}  // namespace

void Pc::set_options(const Options& options) {
  options_ = options;
  solver_.reset();
}

void Pc::set_points(Points points) {
  points_ = std::move(points);
  solver_.reset();
}

void Pc::reset() {
  const Options kept = options_;
  *this = {};
  options_ = kept;
}

Failure Pc::set_up(Mat amat, Mat pmat) {
  history_.last_solve.reset();
  transposed_.reset();
  setup_failure_ = {PC_SETUP_ERROR, "the set-up has failed"};  // stays if it throws
  setup_failure_ = failure_of([&] { take_matrix(amat, pmat); });
  return history_.last_failure = setup_failure_;
}

void Pc::take_matrix(Mat amat, Mat pmat) {
  const Owned<Mat> aij = as_aij(pmat);
  matrix_ = share(pmat);
  right_null_ = share(attached(MatGetNullSpace, amat, pmat));
  left_null_ = share(attached(MatGetTransposeNullSpace, amat, pmat));
  if (right_null_ && !left_null_) {  // programs seldom say that a symmetric matrix is so
    PetscReal norm = 0;
    call(MatNorm(aij.get(), NORM_INFINITY, &norm));
    if (is_left_null_space(right_null_.get(), aij.get(), norm))
      left_null_ = share(right_null_.get());
  }
  take_hints(amat, pmat);
  if (solver_) {
    const Rows rows = finite_rows(aij.get());
    solver_->update(rows.offsets, rows.columns, rows.values);
    ++history_.updates;
  } else {
    solver_ = new_solver(Operation::plain, aij.get());
    ++history_.setups;
  }
}

/// Drops the solver if they have changed, since an update keeps the old ones.
void Pc::take_hints(Mat amat, Mat pmat) {
  MPI_Comm ranks = ranks_of(pmat);
  PetscInt rows = 0;
  PetscInt block_size = 0;
  call(MatGetLocalSize(pmat, &rows, nullptr));
  call(MatGetBlockSize(pmat, &block_size));
  const bool has_points = largest_of_ranks(points_.values.empty() ? 0 : 1, ranks) != 0;
  MatNullSpace near_null = attached(MatGetNearNullSpace, amat, pmat);
  if (near_null == nullptr && !has_points) near_null = right_null_.get();
  // 1 is also what PETSc says when it has not been told.
  Hints hints{block_size > 1 && block_size <= kLargestBlock ? static_cast<int>(block_size) : 0,
              basis_of(near_null, rows)};
  if (largest_of_ranks(hints == hints_ ? 0 : 1, ranks) != 0) solver_.reset();
  hints_ = std::move(hints);

  const auto vectors = static_cast<int>(std::ssize(hints_.near_null) / std::max<PetscInt>(rows, 1));
  history_.block_size = hints_.block_size;
  history_.near_null_vectors = largest_of_ranks(vectors, ranks);
  history_.uses_coordinates = has_points && history_.near_null_vectors == 0;
}

std::unique_ptr<Pc::Solver> Pc::new_solver(Operation operation, Mat aij) const {
  const Rows rows = finite_rows(aij);
  SolverHints<PetscScalar> hints{.near_null = hints_.near_null, .block_size = hints_.block_size};
  if (history_.uses_coordinates) hints.coordinates = {points_.values, points_.dimensions};
  const auto from = operation == Operation::plain ? Solver::from_rows : Solver::from_columns;
  return std::make_unique<Solver>(from(ranks_of(aij), rows.cols, rows.offsets, rows.columns,
                                       rows.values, options_.for_solver(), hints));
}

Failure Pc::apply(Operation operation, Vec r, Vec z) {
  const bool is_plain = operation == Operation::plain;
  MatNullSpace of_r = (is_plain ? left_null_ : right_null_).get();
  MatNullSpace of_z = (is_plain ? right_null_ : left_null_).get();
  const auto project_and_invert = [&] {
    // Rounding takes a Krylov method's small residuals out of the range, where there is no
    // solution.
    if (of_r != nullptr) {
      if (!projected_) {
        Vec made = nullptr;
        call(VecDuplicate(r, &made));
        projected_.reset(made);
      }
      call(VecCopy(r, projected_.get()));
      call(MatNullSpaceRemove(of_r, projected_.get()));
    }
    invert(operation, of_r != nullptr ? projected_.get() : r, z);
    if (of_z != nullptr) call(MatNullSpaceRemove(of_z, z));
  };
  const Failure failure = setup_failure_ ? setup_failure_ : failure_of(project_and_invert);
  if (failure) {
    const Entries<PetscScalar> entries(z);
    std::ranges::fill(entries.span(), std::numeric_limits<PetscReal>::infinity());
  }
  return history_.last_failure = failure;
}

void Pc::invert(Operation operation, Vec r, Vec z) {
  const Entries<const PetscScalar> b(r);
  const Entries<PetscScalar> x(z);
  const bool is_plain = operation == Operation::plain;
  if (options_.precondition_only == PETSC_TRUE) {
    if (!is_plain && !transposed_) transposed_ = new_solver(operation, as_aij(matrix_.get()).get());
    (is_plain ? solver_ : transposed_)->precondition(b.span(), x.span());
    return;
  }
  if (!is_finite(b.span(), ranks_of(r)))
    throw Failure{PC_SUBPC_ERROR, "the right-hand side holds NaN or infinity"};
  const Report& report = history_.last_solve.emplace(
      is_plain ? solver_->solve(b.span(), x.span()) : solver_->solve_transpose(b.span(), x.span()));
  if (!report.converged) throw Failure{failed_reason(report.reason), report.message};
}

}  // namespace treadle::petsc
