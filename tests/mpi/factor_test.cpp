// Factors by MUMPS, which takes a matrix that the first rank has no room for.
#include <gmock/gmock.h>

#include <array>
#include <thread>

#include "core/os/memory.hpp"
#include "mpi/held_matrix.hpp"
#include "mpi/mumps/forecast.hpp"
#include "mpi/mumps/mumps_solver.hpp"
#include "mpi/own_lines.hpp"
#include "solve/hard_systems.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// The first rank has a little less than the matrix takes, which is enough for its pattern.
template <Scalar T>
SolverOptions beyond_root(const Csr<T>& a, Method method) {
  SolverOptions options{.method = method, .threads = 1};
  if (own_rank() == 0)
    options.max_memory = (3 * sizeof(T) + 16) * a.nonzeros() + (4 * sizeof(T) + 63) * a.rows();
  return options;
}

template <Scalar T>
Solution<T> solution_by(mpi::Solver<T>& solver, std::vector<T> b) {
  std::vector<T> x(b.size());
  Report report =
      solver.solve(segment_of(b, solver.b_segment()), segment_of(x, solver.x_segment()));
  MPI_Allreduce(MPI_IN_PLACE, x.data(), static_cast<int>(x.size() * sizeof(T)), MPI_BYTE, MPI_BOR,
                MPI_COMM_WORLD);
  return {std::move(x), std::move(report)};
}

/// Expects the verdict of one process, and its x where that is unique.
template <Scalar T>
Report expect_verdict(const Csr<T>& a, const std::vector<T>& b, Method method) {
  SCOPED_TRACE(std::string(name(method)) + " of " + std::to_string(a.rows()) + " rows");
  auto solver = OwnLines<T>(a).solver_of_rows(beyond_root(a, method));
  const auto [x, report] = solution_by(solver, b);
  const Solution<T> alone = solved(a, b, {.method = method, .threads = 1});
  EXPECT_EQ(name(report.reason), name(alone.report.reason)) << report.message;
  EXPECT_EQ(report.findings, alone.report.findings);
  for (const Choice& step : report.choices) EXPECT_THAT(step.detail, HasSubstr("MUMPS"));
  if (!report.converged) return report;
  EXPECT_EQ(report.inertia, alone.report.inertia);
  if (report.error_estimate && report.inertia.value_or(Inertia()).zero == 0) {
    EXPECT_LE(largest_difference(x, alone.x),
              2 * detail::kDefaultError<T> * largest_difference(x, std::vector<T>(x.size())));
  } else {
    EXPECT_LE(true_residual(a, b, x), detail::kIsSingle<T> ? 1e-4 : 1e-8);
  }
  return report;
}

template <Scalar T>
void expect_solved(const Csr<T>& a, Method method) {
  EXPECT_TRUE(expect_verdict(a, product(a, random_vector<T>(a.rows(), 3)), method).converged);
}

/// A Neumann problem whose null vector is not the constants, so that only factors can find it.
template <Scalar T>
Csr<T> hidden_null_vector(int side, bool is_symmetric) {
  Csr<T> a = diffusion<T>(side, 0).csr();
  const auto unit = [](std::int64_t i) { return static_cast<T>(i % 3 == 0 ? -2 : 1); };
  for (std::int64_t i = 0; i < a.rows(); ++i) {
    for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k)
      a.values()[k] *= unit(a.columns()[k]) * (is_symmetric ? unit(i) : 1);
  }
  return a;
}

class Mumps : public testing::Test {
 protected:
  void SetUp() override {
    if (rank_count() == 1) GTEST_SKIP() << "one rank has no others to turn to";
  }
};

class MumpsOnFewRanks : public testing::Test {
 protected:
  void SetUp() override {
    if (rank_count() == 1 || rank_count() > 3)
      GTEST_SKIP() << "two and three ranks take every path";
  }
};

TEST_F(Mumps, TakesWhatTheFirstRankCannotHoldAndSaysSo) {
  const Csr<double> a = diffusion<double>(9, 1).csr();
  const Report report = expect_verdict(a, random_vector<double>(81, 1), Method::cholesky);
  EXPECT_THAT(report.choices.back().detail,
              AllOf(StartsWith("MUMPS factors the matrix on all ranks but the first."),
                    HasSubstr("One rank cannot: the first rank would need")));
}

TEST_F(MumpsOnFewRanks, FactorsEveryKindOfMatrix) {
  using C = std::complex<double>;
  expect_solved(saddle_point<double>(5, 1, 0.2).csr(), Method::ldlt);
  expect_solved(convection<float>(6, 0.1, 9).csr(), Method::lu);
  expect_solved(diffusion<std::complex<float>>(6, 1).csr(), Method::cholesky);
  expect_solved(diffusion<C>(6, -3).csr(), Method::ldlt);
  expect_solved(saddle_point<C>(3, 1, 0).add(0, 0, {0, 1}).csr(), Method::ldlt);
  expect_solved(convection<C>(6, 1, 2).csr(), Method::lu);
  Entries<double> no_diagonal(7);
  for (int i = 0; i < 7; ++i) no_diagonal.add(i, (i + 2) % 7, 4 + i).add(i, (i + 3) % 7, 1);
  expect_solved(no_diagonal.csr(), Method::lu);
}

// No matrix that is quick to test leaves the first rank room for a share, but not for the whole.
TEST_F(Mumps, GivesAShareToAFirstRankThatHasRoom) {
  const Csr<double> a = convection<double>(9, 1, 2).csr();
  const OwnLines<double> own(a);
  const auto held = detail::hold_lines<double>(MPI_COMM_WORLD, Layout::rows, 81, own.offsets,
                                               own.indices, own.values, {});
  std::vector<double> wanted = random_vector<double>(81, 1);
  std::vector<double> b = product(a, wanted);
  held.comm.together([&] {
    const auto factors =
        detail::make_mumps(held.comm.handle(), detail::Symmetry::none, held.csr, {detail::Team(1)});
    EXPECT_GT(factors->analyse().bytes, 0);
    factors->factor();
    EXPECT_THAT(factors->describe(), HasSubstr("on all ranks."));
    std::vector<double> x = wanted;
    std::ranges::fill(segment_of(x, uneven_share(81)), 0);
    factors->solve(b.data() + uneven_share(81).begin, x.data() + uneven_share(81).begin);
    EXPECT_LT(largest_difference(x, wanted), 1e-12);
  });
}

TEST_F(MumpsOnFewRanks, IsAccurateWhereAResidualMisleads) {
  for (const auto& [a, b, x] : {weak_link<double>(6, 40), unlike_fields<double>(7, 100)}) {
    auto solver = OwnLines<double>(a).solver_of_rows(beyond_root(a, Method::lu));
    EXPECT_LE(relative_error(solution_by(solver, b).x, x), 1e-9);
  }
}

TEST_F(MumpsOnFewRanks, JudgesSingularSystemsAsOneProcessDoes) {
  expect_solved(scaled(diffusion<double>(5, 0).csr(), -1), Method::ldlt);
  for (const Method method : {Method::ldlt, Method::lu}) {
    const Csr<double> a = hidden_null_vector<double>(5, method == Method::ldlt);
    expect_solved(a, method);
    EXPECT_EQ(expect_verdict(a, random_vector<double>(25, 1), method).reason, Reason::singular);
  }
  Entries<double> hilbert(14);
  for (int i = 0; i < 14; ++i) {
    for (int j = 0; j < 14; ++j) hilbert.add(i, j, 1.0 / (1 + i + j));
  }
  EXPECT_FALSE(expect_verdict(hilbert.csr(), random_vector<double>(14, 1), Method::ldlt).converged);
}

TEST_F(MumpsOnFewRanks, TakesRowsThatAreDealtOut) {
  Entries<double> no_diagonal(12);
  for (int i = 0; i < 12; ++i) no_diagonal.add(i, (i + 5) % 12, 4 + i).add(i, (i + 3) % 12, 1);
  for (const Csr<double>& a : {no_diagonal.csr(), diffusion<double>(4, 0).csr()}) {
    mpi::Csr<double> csr(MPI_COMM_WORLD, some_entries(a), {.layout = Layout::cyclic_rows});
    const mpi::Distribution dealt = csr.x();
    mpi::Solver<double> solver(std::move(csr), beyond_root(a, Method::lu));
    const auto b = product(a, random_vector<double>(a.rows(), 1));
    Buffer<double> own_x(dealt.size());
    EXPECT_THAT(solver.solve(dealt.scatter<double>(b), own_x).choices.back().detail,
                StartsWith("MUMPS"));
    const Buffer<double> x = dealt.gather<double>(own_x);
    if (own_rank() != 0) continue;
    EXPECT_LE(true_residual(a, b, {x.begin(), x.end()}), 1e-13);
  }
}

TEST_F(Mumps, CholeskyRefusesWhatIsNotDefinite) {
  const auto factor = [](const Csr<double>& a) {
    return [a] { OwnLines<double>(a).solver_of_rows(beyond_root(a, Method::cholesky)); };
  };
  EXPECT_THAT(
      factor(diffusion<double>(6, 1).add(30, 30, -50).csr()),
      testing::Throws<NotPositiveDefinite>(testing::Property(&NotPositiveDefinite::row, 30)));
  EXPECT_THAT(factor(diffusion<double>(6, -0.1).csr()),
              testing::ThrowsMessage<NotPositiveDefinite>(HasSubstr("in 1 of 36 pivots")));
  EXPECT_THAT(factor(hidden_null_vector<double>(6, true)), testing::Throws<NotPositiveDefinite>());
}

TEST_F(Mumps, KeepsItsAnalysisForNewValuesOnly) {
  const Csr<double> first = convection<double>(6, 1, 2).csr();
  const auto b = random_vector<double>(36, 1);
  auto solver = OwnLines<double>(first).solver_of_rows(beyond_root(first, Method::lu));
  for (const bool is_like : {true, false}) {
    Entries<double> entries = convection<double>(6, 2, 3);
    const Csr<double> a = (is_like ? entries : entries.add(35, 0, 1)).csr();
    const OwnLines<double> lines(a);
    solver.update(lines.offsets, lines.indices, lines.values);
    const auto [x, report] = solution_by(solver, b);
    EXPECT_LE(true_residual(a, b, x), 1e-13);
    EXPECT_EQ(report.choices.back().why.starts_with("Its set-up was kept"), is_like);
  }
}

TEST_F(Mumps, KeepsToTheMemoryOfEachRank) {
  const Csr<double> a = diffusion<double>(6, 1).csr();
  SolverOptions options = beyond_root(a, Method::cholesky);
  if (own_rank() == 1) options.max_memory = 1000;
  EXPECT_THAT(refusal_of([&] { OwnLines<double>(a).solver_of_rows(options); }),
              HasSubstr("with MUMPS, rank 1 would need about"));
}

TEST_F(Mumps, ServesTwoThreadsThatComeInAnyOrder) {
  const std::array a{convection<double>(5, 1, 0.5).csr(), convection<double>(6, 1, 0.5).csr()};
  std::array solvers{OwnLines(a[0]).solver_of_rows(beyond_root(a[0], Method::lu)),
                     OwnLines(a[1]).solver_of_rows(beyond_root(a[1], Method::lu))};
  const auto work = [&](int which) {
    // Each rank destroys it when it likes.
    mpi::Solver<double> solver = std::move(solvers[which]);
    const std::vector<double> b(solver.b_segment().size(), 1);
    std::vector<double> x(b.size());
    for (int round = 0; round <= which; ++round) EXPECT_TRUE(solver.solve(b, x).converged);
  };
  const std::jthread other(work, own_rank() % 2);
  work(1 - own_rank() % 2);
}

TEST(MumpsForecast, NeedsManyRanksAndMuchWork) {
  const auto is_sooner = [](double operations, int ranks, detail::RankCores cores) {
    const detail::FactorCost cost{operations / 5000, operations, operations / 13};
    return detail::ranks_finish_sooner({cost, operations / 5e6, operations / 1e6, 1, 1},
                                       std::vector(ranks, cores));
  };
  EXPECT_TRUE(is_sooner(1e13, 16, {1, 1}));
  EXPECT_FALSE(is_sooner(1e13, 2, {1, 1}));
  EXPECT_FALSE(is_sooner(1e8, 16, {1, 1}));
  EXPECT_FALSE(is_sooner(1e13, 16, {16, 1}));
  EXPECT_FALSE(is_sooner(1e13, 16, {1, 0.125}));
}

TEST(RanksOnANode, ShareItsMemoryUnlessEachHasALimit) {
  const int sharers = detail::own_duplicate(MPI_COMM_WORLD).ranks_on_node();
  EXPECT_EQ(sharers, rank_count());
  EXPECT_LT(detail::room_for(1e15, std::nullopt, 100), detail::room_for(1e15) / 10);
  EXPECT_EQ(detail::room_for(1e15, 5000, 100), 5000);
}

}  // namespace
}  // namespace treadle::test
