// Every rank makes the whole system and solves it alone, and compares that with the solve on ranks.
#include <gmock/gmock.h>

#include <filesystem>

#include <treadle/io/files.hpp>

#include <treadle/sparse/operations.hpp>

#include "mpi/own_lines.hpp"
#include "solve/suite.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;
using M = Method;
using P = Preconditioner;

enum class Held : std::uint8_t { by_rows, by_columns };

template <Scalar T>
Solution<T> solved_on_ranks(const Csr<T>& a, std::vector<T> b, const SolverOptions& options = {},
                            Held held = Held::by_rows, const Call<T>& call = {}) {
  const Csr<T> transposed = transpose(a);
  auto solver = held == Held::by_rows ? OwnLines<T>(a).solver_of_rows(options)
                                      : OwnLines<T>(transposed).solver_of_columns(options);
  std::vector<T> x(a.cols());
  std::vector<T> start = call.start(a.cols());
  std::ranges::copy(segment_of(start, solver.x_segment()),
                    segment_of(x, solver.x_segment()).begin());
  Report report = solver.solve(segment_of(b, solver.b_segment()), segment_of(x, solver.x_segment()),
                               call.options());
  MPI_Allreduce(MPI_IN_PLACE, x.data(), static_cast<int>(x.size() * sizeof(T)), MPI_BYTE, MPI_BOR,
                MPI_COMM_WORLD);
  return {std::move(x), std::move(report)};
}

struct Reports {
  Report alone;
  Report shared;
};

template <Scalar T>
Reports expect_serial_solution(const Csr<T>& a, const SolverOptions& options = {},
                               Held held = Held::by_rows) {
  SCOPED_TRACE(std::string(name(options.method)) + " " + std::string(name(options.preconditioner)));
  const auto b = random_vector<T>(a.rows(), 11);
  const Solution<T> alone = solved(a, b, options);
  const Solution<T> shared = solved_on_ranks(a, b, options, held);
  EXPECT_TRUE(shared.report.converged) << shared.report.message;
  const double rtol = detail::kIsSingle<T> ? 1e-4 : 1e-8;
  if (a.rows() > 0 && a.rows() <= a.cols()) {
    EXPECT_LE(true_residual(a, b, shared.x), a.rows() == a.cols() ? rtol : 100 * rtol);
  }
  const double size = largest_difference(alone.x, std::vector<T>(alone.x.size()));
  EXPECT_LE(largest_difference(alone.x, shared.x), 300 * rtol * size);
  EXPECT_EQ(shared.report.findings, alone.report.findings);
  return {alone.report, shared.report};
}

struct OnRanks : testing::Test {
  static constexpr bool kIsDevice = false;

  template <class T>
  static Solution<T> solve(const Csr<T>& a, const std::vector<T>& b, const SolverOptions& options,
                           const Call<T>& call) {
    return solved_on_ranks(a, b, options, Held::by_rows, call);
  }

  int side = 12;
};

INSTANTIATE_TYPED_TEST_SUITE_P(Ranks, SolverSuite, OnRanks, );

TEST(SolverOnRanks, TakesAMatrixByColumns) {
  expect_serial_solution(convection<std::complex<double>>(9, 1, 0.5).csr(), {M::gmres},
                         Held::by_columns);
  expect_serial_solution(convection<double>(9, 0.1, 9).csr(), {M::lu}, Held::by_columns);
  expect_serial_solution(rectangular<double>(70, 23).csr(), {M::lsmr}, Held::by_columns);
  expect_serial_solution(rectangular<double>(23, 70).csr(), {M::lsmr}, Held::by_columns);
  expect_serial_solution(diffusion<double>(2, 1).csr(), {M::cg}, Held::by_columns);
}

TEST(SolverOnRanks, SolvesWithTheTransposeAndAfterAnUpdate) {
  using C = std::complex<double>;
  const Csr<C> a = convection<C>(9, 1, 0.5).csr();
  const Csr<C> before = scaled(a, 3.0);
  std::vector<C> b = random_vector<C>(81, 1);
  for (const M method : {M::lu, M::gmres}) {
    auto solver = OwnLines<C>(before).solver_of_rows({method});
    const mpi::Segment own = solver.x_segment();
    std::vector<C> x(own.size());
    solver.solve_adjoint(segment_of(b, own), x);
    const OwnLines<C> lines(a);
    solver.update(lines.offsets, lines.indices, lines.values);
    for (const Operation operation : {Operation::plain, Operation::transpose, Operation::adjoint}) {
      std::vector<C> expected(81);
      Solver<C>(a).solve_block(b, expected, 1, operation);
      EXPECT_TRUE(solver.solve_block(segment_of(b, own), x, 1, operation).front().converged);
      EXPECT_LT(
          largest_difference<C>(x, {expected.begin() + own.begin, expected.begin() + own.end}),
          1e-8);
    }
  }
}

TEST(SolverOnRanks, OtherPreconditionersWorkOnBlocksAndSaySo) {
  const Csr<double> a = scaled(diffusion<double>(30, 0.3).csr(), -1);
  for (const P m : {P::block_jacobi, P::sgs, P::ic0, P::ilu0}) {
    const Report report = expect_serial_solution(a, {.preconditioner = m}).shared;
    EXPECT_EQ(report.choices.back().detail.find("each rank's own block") != std::string::npos,
              rank_count() > 1);
  }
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

TEST(SolverOnRanks, TheSchurComplementSpansTheRanks) {
  for (const double coupling : {0.0, 0.2}) {
    const Csr<double> a = constraints_last(saddle_point<double>(10, 1, coupling).csr());
    const auto [alone, shared] = expect_serial_solution(a, {M::fgmres, P::schur}, Held::by_columns);
    EXPECT_LE(shared.iterations, 2 * alone.iterations);
  }
  expect_serial_solution(saddle_point<double>(6, 0.01, 1).csr(), {M::fgmres, P::schur});
  const Csr<double> a = constraints_last(saddle_point<double>(4, 1, 0).csr());
  expect_serial_solution(a, {M::minres, P::schur});
  expect_serial_solution(a, {M::gmres, P::ilu0});
}

TEST(SolverOnRanks, NearNullVectorsOfOneRankDecideForAll) {
  // Its couplings have the diagonal's sign, so multigrid is planned only with such vectors.
  Entries<double> chain(900);
  for (int i = 0; i + 1 < 900; ++i) chain.join(i, i + 1, -1);
  const Csr<double> a = chain.add(0, 0, 1).csr();
  const OwnLines<double> own(a);
  std::vector<double> mode(own.offsets.size() - 1, 1);
  for (std::size_t i = 0; i < mode.size(); i += 2) mode[i] = -1;
  if (uneven_share(900).begin > 0) mode.clear();
  auto solver = own.solver_of_rows(by_residual(), {.near_null = mode});
  auto b = random_vector<double>(900, 1);
  std::vector<double> x(solver.x_segment().size());
  EXPECT_TRUE(solver.solve(segment_of(b, solver.b_segment()), x).converged);
}

TEST(SolverOnRanks, TheFirstRankFactors) {
  const Report report = expect_serial_solution(diffusion<double>(9, 1).csr(), {M::cholesky}).shared;
  EXPECT_EQ(report.choices.back().detail.starts_with("The first rank"), rank_count() > 1);
  // LU of a pure Neumann problem is grounded in one row, whichever rank owns it.
  const Csr<double> neumann = diffusion<double>(9, 0).csr();
  const auto b = product(neumann, random_vector<double>(81, 1));
  EXPECT_LE(true_residual(neumann, b, solved_on_ranks(neumann, b, {M::lu}).x), 1e-13);
}

TEST(SolverOnRanks, SolvesRealMatricesWithNoOptions) {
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

TEST(SolverOnRanks, TheFullestRankDecidesWhatFits) {
  const SolverOptions cramped{.max_memory = own_rank() == 0 ? 1 : 1 << 30};
  EXPECT_EQ(solved_on_ranks(diffusion<double>(8, -1).csr(), random_vector<double>(64, 2), cramped)
                .report.reason,
            Reason::out_of_memory);
}

TEST(SolverOnRanks, ARefusalKeepsItsKindOnEveryRank) {
  const Csr<double> a = diffusion<double>(6, 1).add(20, 20, -50).csr();
  EXPECT_THAT(
      [&] { OwnLines<double>(a).solver_of_rows({M::cholesky}); },
      testing::Throws<NotPositiveDefinite>(testing::Property(&NotPositiveDefinite::row, 20)));
}

TEST(SolverOnRanks, RefusesOnEveryRank) {
  const auto refusal = [](const Csr<double>& a, const SolverOptions& options) {
    return refusal_of([&] { OwnLines<double>(a).solver_of_rows(options); });
  };
  EXPECT_THAT(refusal(diffusion<double>(6, -1).csr(), {M::cholesky}), HasSubstr("not positive"));
  if (rank_count() == 1) return;
  EXPECT_THAT(refusal(diffusion<double>(6, 1).csr(), {own_rank() == 0 ? M::cg : M::gmres}),
              HasSubstr("the method must be the same"));
  EXPECT_THAT(refusal(diffusion<double>(6, 1).csr(), {.rtol = 1e-3 / (1 + own_rank())}),
              HasSubstr("rtol and atol must be the same"));
  EXPECT_THAT(refusal(diffusion<double>(6, 1).csr(), {.method = M::cholesky, .max_memory = 1000}),
              HasSubstr("the first rank would need about"));
}

TEST(SolverOnRanks, OneRankCanStopOrFailAll) {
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
    if (rank_count() > 1) {
      EXPECT_THAT(refusal_of([&] { solver.solve(b, x, {.rtol = is_last ? 0.1 : 0.2}); }),
                  HasSubstr("rtol and atol must be the same"));
    }
    EXPECT_TRUE(solver.solve(b, x).converged);
    const std::vector<double> solution = x;
    EXPECT_TRUE(solver.solve(b, x, {.x_is_guess = true}).converged);
    EXPECT_LT(largest_difference(x, solution), 1e-9);
  }
}

}  // namespace
}  // namespace treadle::test
