// Every rank makes the whole system and solves it alone, and compares that with the spread solve.
#include <gmock/gmock.h>

#include <filesystem>

#include <treadle/io/files.hpp>

#include "mpi/own_lines.hpp"
#include "solve/hard_systems.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;
using M = Method;
using P = Preconditioner;

enum class Held : std::uint8_t { by_rows, by_columns };

template <Scalar T>
Solution<T> solved_on_ranks(const Csr<T>& a, std::vector<T> b, const SolverOptions& options = {},
                            Held held = Held::by_rows) {
  const Csr<T> transposed = transpose(detail::rows_of(a), detail::Team(1));
  auto solver = held == Held::by_rows ? OwnLines<T>(a).solver_of_rows(options)
                                      : OwnLines<T>(transposed).solver_of_columns(options);
  std::vector<T> x(a.cols());
  std::ranges::fill(segment_of(x, solver.x_segment()), T(NAN));
  Report report =
      solver.solve(segment_of(b, solver.b_segment()), segment_of(x, solver.x_segment()));
  MPI_Allreduce(MPI_IN_PLACE, x.data(), static_cast<int>(x.size() * sizeof(T)), MPI_BYTE, MPI_BOR,
                MPI_COMM_WORLD);
  return {std::move(x), std::move(report)};
}

struct Reports {
  Report alone;
  Report spread;
};

template <Scalar T>
Reports expect_serial_solution(const Csr<T>& a, const SolverOptions& options = {},
                               Held held = Held::by_rows) {
  SCOPED_TRACE(std::string(name(options.method)) + " " + std::string(name(options.preconditioner)));
  const auto b = random_vector<T>(a.rows(), 11);
  const Solution<T> alone = solved(a, b, options);
  const Solution<T> spread = solved_on_ranks(a, b, options, held);
  EXPECT_TRUE(spread.report.converged) << spread.report.message;
  const double rtol = detail::kIsSingle<T> ? 1e-4 : 1e-8;
  if (a.rows() > 0 && a.rows() <= a.cols()) {
    EXPECT_LE(true_residual(a, b, spread.x), a.rows() == a.cols() ? rtol : 100 * rtol);
  }
  const double size = largest_difference(alone.x, std::vector<T>(alone.x.size()));
  EXPECT_LE(largest_difference(alone.x, spread.x), 300 * rtol * size);
  EXPECT_EQ(spread.report.findings, alone.report.findings);
  return {alone.report, spread.report};
}

/// For a method and a preconditioner that do not depend on who holds what.
template <Scalar T>
void expect_serial_iterations(const Csr<T>& a, const SolverOptions& options,
                              Held held = Held::by_rows) {
  const auto [alone, spread] = expect_serial_solution(a, by_residual(options), held);
  EXPECT_NEAR(spread.iterations, alone.iterations, 1 + 0.1 * alone.iterations) << steps_of(alone);
}

TEST(SpreadSolver, GlobalPreconditionersTakeTheIterationsOfOneRank) {
  const Csr<double> definite = diffusion<double>(12, 0.3).csr();
  const Csr<double> general = convection<double>(12, 1, 0.5).csr();
  for (const P m : {P::none, P::jacobi, P::chebyshev}) {
    for (const M method : {M::cg, M::pipelined_cg, M::minres}) {
      expect_serial_iterations(definite, {method, m});
    }
    for (const M method : {M::gmres, M::fgmres, M::bicgstab}) {
      expect_serial_iterations(general, {method, m}, Held::by_columns);
    }
  }
  expect_serial_iterations(general, {M::lsmr, P::jacobi});
}

TEST(SpreadSolver, OtherPreconditionersWorkOnBlocksAndSaySo) {
  const Csr<double> a = scaled(diffusion<double>(30, 0.3).csr(), -1);
  for (const P m : {P::block_jacobi, P::sgs, P::ic0, P::ilu0, P::amg}) {
    const Report report = expect_serial_solution(a, {.preconditioner = m}).spread;
    EXPECT_EQ(report.choices.back().detail.find("each rank's own block") != std::string::npos,
              rank_count() > 1);
  }
}

TEST(SpreadSolver, SolvesInEveryScalarType) {
  using C = std::complex<double>;
  expect_serial_solution(diffusion<float>(9, 1).csr(), {M::pipelined_cg});
  expect_serial_solution(diffusion<C>(9, 1).csr(), {M::cg}, Held::by_columns);
  expect_serial_solution(convection<C>(9, 1, 0.5).csr(), {M::gmres});
  expect_serial_solution(convection<std::complex<float>>(9, 1, 0.5).csr(), {M::bicgstab});
  expect_serial_solution(rectangular<C>(50, 20).csr(), {M::lsmr});
}

/// With the constraints last, so that the last ranks have nothing in their own blocks.
Csr<double> constraints_last(const Csr<double>& a) {
  const auto moved = [&](std::int64_t i) {
    return static_cast<int>(i % 3 == 2 ? 2 * a.rows() / 3 + i / 3 : i - i / 3);
  };
  Entries<double> entries(static_cast<int>(a.rows()));
  for (std::int64_t i = 0; i < a.rows(); ++i) {
    for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) {
      entries.add(moved(i), moved(a.columns()[k]), a.values()[k]);
    }
  }
  return entries.csr();
}

TEST(SpreadSolver, TheSchurComplementSpansTheRanks) {
  for (const double coupling : {0.0, 0.2}) {
    const Csr<double> a = constraints_last(saddle_point<double>(10, 1, coupling).csr());
    const auto [alone, spread] = expect_serial_solution(a, {M::fgmres, P::schur}, Held::by_columns);
    EXPECT_LE(spread.iterations, 2 * alone.iterations);
  }
  expect_serial_solution(saddle_point<double>(6, 0.01, 1).csr(), {M::fgmres, P::schur});
  const Csr<double> a = constraints_last(saddle_point<double>(4, 1, 0).csr());
  expect_serial_solution(a, {M::minres, P::schur});
  expect_serial_solution(a, {M::gmres, P::ilu0});
}

TEST(SpreadSolver, TheFirstRankFactors) {
  const Report report = expect_serial_solution(diffusion<double>(9, 1).csr(), {M::cholesky}).spread;
  EXPECT_EQ(report.choices.back().detail.starts_with("The first rank"), rank_count() > 1);
  expect_serial_solution(convection<double>(9, 0.1, 9).csr(), {M::lu}, Held::by_columns);
}

TEST(SpreadSolver, SolvesLeastSquares) {
  for (const Held held : {Held::by_rows, Held::by_columns}) {
    expect_serial_iterations(rectangular<double>(70, 23).csr(), {M::lsmr}, held);
    expect_serial_iterations(rectangular<double>(23, 70).csr(), {M::lsmr}, held);
  }
  expect_serial_solution(rectangular<double>(70, 23).csr(), {M::lu});
}

TEST(SpreadSolver, XIsAccurateInPartsThatSpanRanks) {
  const auto expect_accurate = [](const KnownSystem<double>& system, M method, Held held) {
    const auto [x, report] = solved_on_ranks(system.a, system.b, {method}, held);
    EXPECT_TRUE(report.converged) << report.message;
    EXPECT_LE(relative_error(x, system.x), 1e-9) << steps_of(report);
  };
  for (const Held held : {Held::by_rows, Held::by_columns}) {
    expect_accurate(weak_link<double>(6, 30), M::cg, held);
    expect_accurate(unlike_fields<double>(7, 100), M::cg, held);
    expect_accurate(unlike_fields<double>(7, 100), M::bicgstab, held);
    expect_accurate(line_against_time(5), M::automatic, held);
    expect_accurate(line_against_time(5), M::lu, held);
  }
}

TEST(SpreadSolver, SolvesWithFewerRowsThanRanks) {
  for (const M method : {M::automatic, M::cg, M::pipelined_cg, M::gmres, M::lsmr, M::lu}) {
    expect_serial_solution(Entries<double>(0).csr(), {method});
    expect_serial_solution(Entries<double>(1).add(0, 0, 4).csr(), {method});
    expect_serial_solution(diffusion<double>(2, 1).csr(), {method}, Held::by_columns);
  }
}

TEST(SpreadSolver, ARankWithoutRowsWeighsThemLikeTheOthers) {
  const Csr<double> a =
      Entries<double>(2).add(0, 0, 1e12).add(0, 1, 1).add(1, 0, 2).add(1, 1, 1).csr();
  for (const M method : {M::bicgstab, M::gmres, M::lsmr}) expect_serial_solution(a, {method});
}

TEST(SpreadSolver, EliminatesBoundaryRowsAcrossRanks) {
  constexpr int kSize = 60;
  Entries<double> line(kSize);
  for (int i = 0; i < kSize; ++i) {
    if (i % 5 == 0 || i + 1 == kSize) {
      line.add(i, i, -7);
    } else {
      line.add(i, i - 1, -1).add(i, i, 2).add(i, i + 1, -1);
    }
  }
  expect_serial_iterations(line.csr(), {M::cg, P::jacobi});
}

TEST(SpreadSolver, SolvesRealMatricesWithNoOptions) {
  const auto folder = std::filesystem::path(TREADLE_SHARED_DIR) / "matrices";
  if (!exists(folder)) GTEST_SKIP() << "no collection beside the repository";
  for (const char* const file : {"bcsstk14.mtx.gz", "add32.mtx.gz", "ACTIVSg200_kkt.mtx.gz"}) {
    const Csr<double> a = read_matrix<double>(folder / file);
    const auto b = product(a, random_vector<double>(a.cols(), 5));
    const auto [x, report] = solved_on_ranks(a, b);
    EXPECT_TRUE(report.converged) << file << ": " << report.message;
    EXPECT_LE(true_residual(a, b, x), 1e-8) << file;
  }
}

TEST(SpreadSolver, FailsAsOneRankDoes) {
  const Csr<double> neumann = diffusion<double>(8, 0).csr();
  const Csr<double> indefinite = diffusion<double>(8, -1).csr();
  const auto b = random_vector<double>(64, 2);
  const auto [x, report] = solved_on_ranks(neumann, b);
  EXPECT_EQ(report.reason, Reason::singular);
  EXPECT_NEAR(report.residual, solved(neumann, b).report.residual, 1e-9);
  for (const M method : {M::cg, M::pipelined_cg}) {
    EXPECT_EQ(solved_on_ranks(indefinite, b, {method, P::jacobi}).report.reason,
              Reason::indefinite);
  }
  EXPECT_EQ(solved_on_ranks(indefinite, b, {M::lu, P::none, 1e-30}).report.reason,
            Reason::stagnation);
  const SolverOptions cramped{.max_memory = own_rank() == 0 ? 1 : 1 << 30};
  EXPECT_EQ(solved_on_ranks(indefinite, b, cramped).report.reason, Reason::out_of_memory);
}

TEST(SpreadSolver, RefusesOnEveryRank) {
  const auto refusal = [](const Csr<double>& a, const SolverOptions& options) {
    return refusal_of([&] { OwnLines<double>(a).solver_of_rows(options); });
  };
  EXPECT_THAT(refusal(diffusion<double>(6, 1).add(35, 0, 1).csr(), {M::cg}),
              AllOf(HasSubstr("row 36, column 1 holds 1"), HasSubstr("row 1, column 36 holds 0")));
  EXPECT_THAT(refusal(diffusion<double>(6, 1).add(35, 2, NAN).csr(), {}),
              HasSubstr("NaN at row 36, column 3"));
  EXPECT_THAT(refusal(diffusion<double>(6, -1).csr(), {M::cholesky}), HasSubstr("not positive"));
  if (rank_count() == 1) return;
  EXPECT_THAT(refusal(diffusion<double>(6, 1).csr(), {own_rank() == 0 ? M::cg : M::gmres}),
              HasSubstr("the method must be the same"));
  EXPECT_THAT(refusal(diffusion<double>(6, 1).csr(), {.rtol = 1e-3 / (1 + own_rank())}),
              HasSubstr("rtol and atol must be the same"));
  EXPECT_THAT(refusal(diffusion<double>(6, 1).csr(), {.method = M::cholesky, .max_memory = 1000}),
              HasSubstr("the first rank would need about"));
}

TEST(SpreadSolver, OneRankCanStopOrFailAll) {
  const Csr<double> a = diffusion<double>(8, 1).csr();
  const bool is_last = own_rank() == rank_count() - 1;
  int calls_to_failure = -1;
  const LinearMap<double> identity = [&](std::span<const double> r, std::span<double> z) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (is_last && calls_to_failure-- == 0) throw std::runtime_error("no more");
    std::ranges::copy(r, z.begin());
  };
  for (const M method : {M::cg, M::pipelined_cg, M::gmres}) {
    auto solver = OwnLines<double>(a).solver_of_rows({method}, {.preconditioner = identity});
    std::vector<double> b(solver.b_segment().size());
    std::vector<double> x(b.size());
    std::iota(b.begin(), b.end(), 0);
    SolveOptions stopping;
    if (is_last) stopping.progress = [](const SolveProgress& now) { return now.iterations < 3; };
    EXPECT_EQ(solver.solve(b, x, stopping).iterations, 3);
    calls_to_failure = 4;
    EXPECT_EQ(refusal_of([&] { solver.solve(b, x); }), blame_of_last() + "no more");
    if (is_last) stopping.progress = [](const SolveProgress&) -> bool { throw Error("enough"); };
    EXPECT_EQ(refusal_of([&] { solver.solve(b, x, stopping); }), blame_of_last() + "enough");
    std::vector<double> longer(x.size() + (is_last ? 1 : 0));
    EXPECT_THAT(refusal_of([&] { solver.solve(b, longer); }),
                testing::StartsWith(blame_of_last() + "x has"));
    EXPECT_TRUE(solver.solve(b, x).converged);
    const std::vector<double> solution = x;
    EXPECT_TRUE(solver.solve(b, x, {.x_is_guess = true}).converged);
    EXPECT_LT(largest_difference(x, solution), 1e-9);
  }
}

}  // namespace
}  // namespace treadle::test
