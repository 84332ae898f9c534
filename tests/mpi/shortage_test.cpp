// Memory runs out on one rank, at one array after another. No rank may be left waiting.
#include <gmock/gmock.h>

#include <new>
#include <optional>

#include <treadle/sparse/matrix.hpp>
#include <treadle/sparse/model_problems.hpp>

#include "mpi/own_lines.hpp"
#include "solve/systems.hpp"

namespace {

std::int64_t arrays_to_failure = -1;

}  // namespace

// The linker sends the library's calls of Allocation's constructor here.
// NOLINTBEGIN(misc-use-internal-linkage)
void real_allocation(void* self, std::size_t bytes) asm("__real_" TREADLE_ALLOCATION);
void failing_allocation(void* self, std::size_t bytes) asm("__wrap_" TREADLE_ALLOCATION);
// NOLINTEND(misc-use-internal-linkage)

void failing_allocation(void* self, std::size_t bytes) {
  if (arrays_to_failure-- == 0) throw std::bad_alloc();
  real_allocation(self, bytes);
}

namespace treadle::test {
namespace {

/// Returns how many solves met a shortage. With an exchange, the matrix is held by columns.
int run_short(const Csr<double>& a, SolverOptions options, int rank,
              std::optional<Exchange> exchange = std::nullopt) {
  options.threads = 1;
  const OwnLines<double> own(a);
  std::vector<double> b = random_vector<double>(a.rows(), 1);
  std::vector<double> x(a.cols());
  const int stride = rank_count() == 2 ? 1 : 4 * rank_count() + 1;
  for (int met = 0;; ++met) {
    Triplets<double> entries = some_entries(a);
    arrays_to_failure = own_rank() == rank ? std::int64_t{met} * stride : -1;
    const std::string refusal = refusal_of([&] {
      const mpi::LayoutOptions columns{Layout::columns, exchange, {}, 1};
      auto solver =
          exchange ? mpi::Solver<double>(
                         mpi::Csr<double>(MPI_COMM_WORLD, std::move(entries), columns), options)
                   : own.solver_of_rows(options);
      const Report report =
          solver.solve(segment_of(b, solver.b_segment()), segment_of(x, solver.x_segment()));
      EXPECT_TRUE(report.converged || report.reason == Reason::out_of_memory) << report.message;
    });
    int was_spared = std::exchange(arrays_to_failure, -1) >= 0 ? 1 : 0;
    MPI_Bcast(&was_spared, 1, MPI_INT, rank, MPI_COMM_WORLD);
    EXPECT_THAT(refusal, testing::AnyOf("accepted", testing::EndsWith("out of memory")));
    if (was_spared == 1) return met;
  }
}

TEST(Shortage, OnOneRankEndsTheSolveOnAll) {
  using enum Method;
  using P = Preconditioner;
  if (rank_count() > 3) GTEST_SKIP() << "more ranks take long, and add no path";
  const Csr<double> definite = diffusion<double>(4, 1).csr();
  for (const int rank : {0, rank_count() - 1}) {
    EXPECT_GT(run_short(definite, {pipelined_cg, P::chebyshev}, rank), 0);
    EXPECT_GT(run_short(definite, {cg, P::amg}, rank), 0);
    EXPECT_GT(run_short(definite, {cg, P::jacobi}, rank, Exchange::ring), 0);
    EXPECT_GT(run_short(definite, {lu}, rank), 0);
    EXPECT_GT(run_short(saddle_point<double>(3, 1, 0.2).csr(), {fgmres, P::schur}, rank), 0);
    EXPECT_GT(run_short(rectangular<double>(12, 5).csr(), {lsmr}, rank), 0);
  }
}

TEST(Shortage, InAMultigridThatSpansTheRanksEndsTheSolveOnAll) {
  if (rank_count() != 3) GTEST_SKIP() << "it has a thousand arrays, so only some are tried";
  EXPECT_GT(run_short(shuffled_unknowns(diffusion<double>(50, 0.01).csr()),
                      by_residual({Method::cg, Preconditioner::amg}), 1),
            0);
}

TEST(Shortage, InAnUpdateLeavesNoMixtureOfOldAndNewValues) {
  using Complex = std::complex<double>;
  if (rank_count() > 1) GTEST_SKIP() << "ranks play no part";
  const Csr<double> grid = poisson(3, 60);
  const std::vector<Complex> values(grid.values().begin(), grid.values().end());
  const CsrView<Complex> entries{grid.rows(), grid.cols(), grid.offsets(), grid.columns(), values};
  const Csr<Complex> csr(entries);
  Matrix<Complex> a(csr, {.threads = 1});
  ASSERT_EQ(a.format(), "clusters");
  arrays_to_failure = 5;
  EXPECT_THROW(a.update(csr), std::bad_alloc);
  std::vector<Complex> x(a.cols());
  std::vector<Complex> y(a.rows());
  EXPECT_THROW(a.multiply(x, y), Error);
  a.update(csr);
  EXPECT_NO_THROW(a.multiply(x, y));
}

}  // namespace
}  // namespace treadle::test
