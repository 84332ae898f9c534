#include "peers/petsc_solve.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "sparse/csr/node_layout.hpp"

namespace bench {
namespace {

using treadle::detail::Rows;

/// Each rank gets an equal run of whole nodes. In a saddle point that goes for the rows without a
/// diagonal, and each other row follows one of those that it is coupled to.
std::vector<int> owners_of(const Rows<double>& a, int block, int ranks) {
  std::vector<int> constraints;
  std::vector<int> owners(a.rows);
  for (int i = 0; i < a.rows; ++i) {
    owners[i] = std::int64_t{i / block} * ranks / (a.rows / block);
    if (value_at(a, i, i) == 0) constraints.push_back(i);
  }
  for (std::size_t c = 0; c < constraints.size(); ++c) {
    const auto owner = static_cast<int>(c * ranks / constraints.size());
    owners[constraints[c]] = owner;
    for (const int j : a.columns_of(constraints[c])) owners[j] = owner;
  }
  return owners;
}

struct Goal {
  double deadline;
  double norm;
};

PetscErrorCode judge(KSP solver, int, double norm, KSPConvergedReason* reason, void* context) {
  KSPNormType norm_type = KSP_NORM_DEFAULT;
  KSPGetNormType(solver, &norm_type);
  if (norm_type == KSP_NORM_PRECONDITIONED) {  // MINRES knows no other
    Vec r = nullptr;
    KSPBuildResidual(solver, nullptr, nullptr, &r);
    VecNorm(r, NORM_2, &norm);
    VecDestroy(&r);
  }
  const auto* goal = static_cast<const Goal*>(context);
  double overdue = MPI_Wtime() - goal->deadline;
  MPI_Bcast(&overdue, 1, MPI_DOUBLE, 0, PETSC_COMM_WORLD);
  *reason = overdue > 0 ? KSP_DIVERGED_ITS : KSP_CONVERGED_ITERATING;
  if (norm <= goal->norm) *reason = KSP_CONVERGED_RTOL;
  return 0;
}

}  // namespace

PetscSolves::PetscSolves(const Problem& problem, std::span<const double> b, double rtol)
    : rtol_(rtol) {
  const World world;
  const Rows<double> a = treadle::detail::rows_of(problem.csr);
  const int block = block_size_of(a);
  const std::vector<int> owners = owners_of(a, block, world.size);
  std::vector<int> order(a.rows);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return owners[i]; });
  std::vector<int> places(a.rows);
  for (int place = 0; place < a.rows; ++place) places[order[place]] = place;
  std::erase_if(order, [&](int i) { return owners[i] != world.rank; });

  std::vector<int> starts{0};
  std::vector<int> columns;
  std::vector<double> values;
  for (const int i : order) {
    for (const int j : a.columns_of(i)) columns.push_back(places[j]);
    values.insert(values.end(), a.values + a.offsets[i], a.values + a.offsets[i + 1]);
    starts.push_back(static_cast<int>(columns.size()));
  }
  MatCreate(PETSC_COMM_WORLD, &a_);
  MatSetSizes(a_, std::ssize(order), std::ssize(order), PETSC_DETERMINE, PETSC_DETERMINE);
  MatSetType(a_, MATAIJ);
  MatSetBlockSize(a_, block);
  MatSeqAIJSetPreallocationCSR(a_, starts.data(), columns.data(), values.data());
  MatMPIAIJSetPreallocationCSR(a_, starts.data(), columns.data(), values.data());
  MatCreateVecs(a_, &x_, &b_);

  const auto fill = [&](Vec vector, std::span<const double> whole) {
    double* local = nullptr;
    VecGetArray(vector, &local);
    std::ranges::transform(order, local, [&](int i) { return whole[i]; });
    VecRestoreArray(vector, &local);
  };
  fill(b_, b);
  if (const std::vector<double> points = problem.points(); !points.empty()) {
    MatNullSpace motions = nullptr;
    fill(x_, points);
    MatNullSpaceCreateRigidBody(x_, &motions);
    MatSetNearNullSpace(a_, motions);
    MatNullSpaceDestroy(&motions);
  }
}

PetscSolves::~PetscSolves() {
  VecDestroy(&x_);
  VecDestroy(&b_);
  MatDestroy(&a_);
}

PetscSolves::Result PetscSolves::solve(const std::string& options, double most_seconds) {
  PetscOptionsClear(nullptr);
  PetscOptionsInsertString(nullptr, "-ksp_norm_type unpreconditioned -ksp_max_it 1000000");
  PetscOptionsInsertString(nullptr, options.c_str());
  double b_norm = 0;
  VecNorm(b_, NORM_2, &b_norm);
  Goal goal{MPI_Wtime() + most_seconds, rtol_ * b_norm};

  KSP solver = nullptr;
  KSPCreate(PETSC_COMM_WORLD, &solver);
  KSPSetOperators(solver, a_, a_);
  KSPSetFromOptions(solver);
  KSPSetConvergenceTest(solver, judge, &goal, nullptr);
  // Knowing this spares GAMG a transpose.
  if (options.find("-ksp_type cg") != std::string::npos) MatSetOption(a_, MAT_SPD, PETSC_TRUE);

  // Where the recurrence has drifted from the true residual, a second run makes up for it.
  Result result;
  KSPConvergedReason reason = KSP_CONVERGED_RTOL;
  for (int run = 0; run < 2 && reason > 0 && result.residual > rtol_; ++run) {
    result.seconds += seconds_on_all_ranks([&] { KSPSolve(solver, b_, x_); });
    result.residual = relative_residual(a_, b_, x_);
    KSPGetConvergedReason(solver, &reason);
    KSPSetInitialGuessNonzero(solver, PETSC_TRUE);
  }
  KSPGetTotalIterations(solver, &result.iterations);
  KSPDestroy(&solver);
  return result;
}

}  // namespace bench
