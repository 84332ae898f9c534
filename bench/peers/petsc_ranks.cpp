// The PETSc peer: a program for mpirun that answers each line of its input.
//   load FILE      the number of rows
//   multiply       seconds a product, over one turn
//   cg ITERATIONS  seconds for the whole Jacobi-CG solve, and its true relative residual
//   system B RTOL FILE
//                  the number of rows; b for `solve` is `random`, A times `ones`, or its `own`
//   solve SECONDS OPTIONS
//                  seconds for set-up and solve, the true relative residual and the iterations
#include <fmt/format.h>

#include <cmath>
#include <cstdio>
#include <iostream>
#include <memory>
#include <sstream>

#include "harness/operands.hpp"
#include "harness/problem.hpp"
#include "peers/petsc_solve.hpp"

namespace bench {
namespace {

std::vector<int> lengths(const std::vector<int>& bounds) {
  std::vector<int> counts(bounds.size() - 1);
  for (std::size_t i = 0; i < counts.size(); ++i) counts[i] = bounds[i + 1] - bounds[i];
  return counts;
}

/// Gives each rank its range of an array. Only rank 0's `whole` and `bounds` count.
template <class T>
std::vector<T> scatter(const T* whole, const std::vector<int>& bounds) {
  MPI_Datatype type = std::is_same_v<T, int> ? MPI_INT : MPI_DOUBLE;
  const std::vector<int> counts = lengths(bounds);
  int count = 0;
  MPI_Scatter(counts.data(), 1, MPI_INT, &count, 1, MPI_INT, 0, PETSC_COMM_WORLD);
  std::vector<T> mine(count);
  MPI_Scatterv(whole, counts.data(), bounds.data(), type, mine.data(), count, type, 0,
               PETSC_COMM_WORLD);
  return mine;
}

/// An AIJ matrix with its rows balanced by entries. Rank 0 reads it and checks the results.
class System {
 public:
  explicit System(const std::string& file) {
    std::vector<int> columns{0};
    std::vector<int> entries{0};
    const auto problem = world_.rank == 0 ? std::make_unique<Problem>(file) : nullptr;
    if (problem) {
      operands_ = std::make_unique<Operands<>>(problem->csr);
      rows_ = problem->split_rows(world_.size);
      for (int rank = 1; rank <= world_.size; ++rank) {
        // Columns that follow the rows keep a square matrix's diagonal block local.
        columns.push_back(rows_[rank] * problem->csr.cols() / problem->csr.rows());
        entries.push_back(problem->offsets[rows_[rank]]);
      }
    }
    const auto x = scatter(problem ? operands_->x().data() : nullptr, columns);
    assemble(scatter(problem ? problem->offsets.data() : nullptr, rows_),
             scatter(problem ? problem->csr.columns().data() : nullptr, entries),
             scatter(problem ? problem->csr.values().data() : nullptr, entries), x);
  }
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  ~System() {
    KSPDestroy(&solver_);
    VecDestroy(&y_);
    VecDestroy(&x_);
    MatDestroy(&a_);
  }

  int rows() const { return rows_.back(); }

  double multiply() {
    const double seconds = take_turn([&](std::int64_t calls) {
      return seconds_on_all_ranks([&] { MatMult(a_, x_, y_); }, calls);
    });
    const double* y = nullptr;
    int count = 0;
    VecGetLocalSize(y_, &count);
    VecGetArrayRead(y_, &y);
    MPI_Gatherv(y, count, MPI_DOUBLE, operands_ ? operands_->y().data() : nullptr,
                lengths(rows_).data(), rows_.data(), MPI_DOUBLE, 0, PETSC_COMM_WORLD);
    VecRestoreArrayRead(y_, &y);
    if (operands_) operands_->check("PETSc");
    return seconds;
  }

  /// Solves A y = x, as far as so many iterations get.
  double cg(int iterations) {
    if (!solver_) {
      PC preconditioner = nullptr;
      KSPCreate(PETSC_COMM_WORLD, &solver_);
      KSPSetOperators(solver_, a_, a_);
      KSPSetType(solver_, KSPCG);
      KSPGetPC(solver_, &preconditioner);
      PCSetType(preconditioner, PCJACOBI);
    }
    KSPSetTolerances(solver_, 0, 0, PETSC_DEFAULT, iterations);
    return seconds_on_all_ranks([&] { KSPSolve(solver_, x_, y_); });
  }

  double residual() const { return relative_residual(a_, x_, y_); }

 private:
  void assemble(std::vector<int> starts, const std::vector<int>& columns,
                const std::vector<double>& values, const std::vector<double>& x) {
    const int first = starts.empty() ? 0 : starts.front();
    for (int& start : starts) start -= first;
    MatCreate(PETSC_COMM_WORLD, &a_);
    MatSetSizes(a_, std::ssize(starts), std::ssize(x), PETSC_DETERMINE, PETSC_DETERMINE);
    MatSetType(a_, MATAIJ);
    starts.push_back(static_cast<int>(columns.size()));
    // Only the call that suits the number of ranks has an effect.
    MatSeqAIJSetPreallocationCSR(a_, starts.data(), columns.data(), values.data());
    MatMPIAIJSetPreallocationCSR(a_, starts.data(), columns.data(), values.data());
    MatCreateVecs(a_, &x_, &y_);
    double* local = nullptr;
    VecGetArray(x_, &local);
    std::ranges::copy(x, local);
    VecRestoreArray(x_, &local);
  }

  World world_;
  std::vector<int> rows_{0};
  std::unique_ptr<Operands<>> operands_;
  Mat a_ = nullptr;
  Vec x_ = nullptr;
  Vec y_ = nullptr;
  KSP solver_ = nullptr;
};

std::vector<double> right_side(const Problem& problem, const std::string& kind) {
  if (kind == "own") return problem.own_rhs();
  return kind == "ones" ? problem.row_sums() : problem.random_rhs();
}

void serve() {
  const World world;
  std::unique_ptr<System> system;
  std::unique_ptr<PetscSolves> solves;
  for (auto request = next_request(world); !request.empty(); request = next_request(world)) {
    const std::string argument = request.substr(request.find(' ') + 1);
    std::string answer;
    if (request.starts_with("load ")) {
      system = std::make_unique<System>(argument);
      answer = std::to_string(system->rows());
    } else if (system && request == "multiply") {
      answer = fmt::format("{}", system->multiply());
    } else if (system && request.starts_with("cg ")) {
      const double seconds = system->cg(std::stoi(argument));
      answer = fmt::format("{} {}", seconds, system->residual());
    } else if (request.starts_with("system ")) {
      std::istringstream words(argument);
      std::string kind;
      std::string file;
      double rtol = 0;
      std::getline(words >> kind >> rtol >> std::ws, file);
      const Problem problem(file);
      solves = std::make_unique<PetscSolves>(problem, right_side(problem, kind), rtol);
      answer = std::to_string(problem.csr.rows());
    } else if (solves && request.starts_with("solve ")) {
      const auto [seconds, residual, iterations] =
          solves->solve(argument.substr(argument.find(' ')), std::stod(argument));
      answer = fmt::format("{} {} {}", seconds, std::fmin(residual, 1), iterations);
    }
    MPI_Barrier(PETSC_COMM_WORLD);
    if (world.rank == 0) fmt::print("{}\n", answer);
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  if (PetscInitialize(&argc, &argv, nullptr, nullptr) != 0) return 1;
  // Any failed PETSc call ends the job, so none needs its status checked.
  PetscPushErrorHandler(PetscMPIAbortErrorHandler, nullptr);
  try {
    bench::serve();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(PETSC_COMM_WORLD, 1);
  }
  return PetscFinalize();
}
