// Multigrid takes about the iterations of one process, however the rows lie on the ranks.
#include <gmock/gmock.h>

#include <treadle/sparse/model_problems.hpp>

#include "mpi/own_lines.hpp"
#include "solve/meshes.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;

constexpr SolverOptions kByMultigrid = by_residual({.preconditioner = Preconditioner::amg});

/// Solves on ranks, checks the residual, and compares the iterations with those of one process.
Report expect_iterations_of_one(mpi::Solver<double>& solver, const mpi::Distribution& rows,
                                const Csr<double>& a, const SolverHints<double>& hints = {}) {
  const std::vector<double> b = product(a, random_vector<double>(a.cols(), 11));
  std::vector<double> x(rows.size());
  Report report = solver.solve(rows.scatter<double>(b), x);
  const Buffer<double> whole = rows.gather<double>(x);
  if (own_rank() == 0) {
    EXPECT_LE(true_residual<double>(a, b, {whole.begin(), whole.end()}), 1e-8) << report.message;
    // So small a part is mostly border, whose ragged aggregates cost an iteration or two.
    EXPECT_LE(report.iterations, 1.3 * checked_report(a, kByMultigrid, hints).iterations + 2)
        << report.choices.back().detail;
  }
  return report;
}

/// Returns what the report says of the set-up.
std::string expect_iterations_of_one(const Csr<double>& a, Layout layout = Layout::rows,
                                     const Coordinates& points = {}) {
  mpi::Csr<double> csr(MPI_COMM_WORLD, some_entries(a), {.layout = layout});
  const mpi::Distribution rows = csr.x();
  const std::vector<double> own = csr.scatter_points(points);
  mpi::Solver<double> solver(std::move(csr), kByMultigrid,
                             {.coordinates = {own, points.dimensions}});
  return expect_iterations_of_one(solver, rows, a, {.coordinates = points}).choices.back().detail;
}

TEST(MultigridOnRanks, SpansTheRanksAndGathersItsCoarseLevels) {
  const std::string detail = expect_iterations_of_one(poisson(3, 30));
  if (rank_count() == 1) return;
  EXPECT_THAT(detail,
              testing::AllOf(HasSubstr(", on " + std::to_string(rank_count()) + ", "),
                             HasSubstr(" 1 of the ranks"), testing::Not(HasSubstr("partition"))));
}

TEST(MultigridOnRanks, RepartitionsANumberingThatCutsManyEdges) {
  for (const std::string& detail : {expect_iterations_of_one(shuffled_unknowns(poisson(2, 100))),
                                    expect_iterations_of_one(poisson(2, 101), Layout::cyclic_grid)})
    EXPECT_EQ(detail.starts_with("It has a partition of its own"), rank_count() > 1);
}

TEST(MultigridOnRanks, TakesSliversAWindAndANullSpace) {
  expect_iterations_of_one(with_slivers());
  expect_iterations_of_one(convection<double>(120, 0.01, 0.4).csr());
  expect_iterations_of_one(diffusion<double>(90, 0).csr(), Layout::columns);
}

TEST(MultigridOnRanks, InterpolatesClassicallyAcrossRanks) {
  // Diffusion along a direction that the grid does not have.
  constexpr int kSide = 90;
  Entries<double> entries = diffusion<double>(kSide, 1e-3);
  for (int i = kSide; i + 2 * kSide < kSide * kSide; ++i) {
    const std::array<std::pair<int, double>, 3> slope{{{i, -3}, {i + 1, 2}, {i + kSide, 1}}};
    for (const auto& [row, left] : slope) {
      for (const auto& [column, right] : slope)
        entries.add(row, column, (i + 1) % kSide == 0 ? 0 : 30 * left * right);
    }
  }
  EXPECT_THAT(expect_iterations_of_one(entries.csr()), HasSubstr("classical"));
}

TEST(MultigridOnRanks, KeepsNodesWholeAndMakesTheirRigidMotions) {
  const Truss truss;
  const Csr<double> by_component =
      renamed(truss.a, [](int i) { return i % 2 * Truss::kNodes + i / 2; });
  for (const Layout layout : {Layout::rows, Layout::cyclic_rows}) {
    for (const Csr<double>& a : {truss.a, by_component}) {
      EXPECT_THAT(expect_iterations_of_one(a, layout, {truss.points, 2}),
                  HasSubstr("2 unknowns a node and rigid motions"));
    }
  }
}

TEST(MultigridOnRanks, KeepsItsLevelsThroughAnUpdate) {
  const Csr<double> first = shuffled_unknowns(diffusion<double>(80, 1e-3).csr());
  mpi::Csr<double> csr(MPI_COMM_WORLD, some_entries(first), {.layout = Layout::grid});
  const mpi::Distribution rows = csr.x();
  mpi::Solver<double> solver(std::move(csr), kByMultigrid);
  expect_iterations_of_one(solver, rows, first);
  for (const Csr<double>& next :
       {scaled(first, 3.0), shuffled_unknowns(diffusion<double>(80, 0.1, 2).csr())}) {
    solver.update(some_entries(next));
    EXPECT_THAT(expect_iterations_of_one(solver, rows, next).choices.front().why,
                HasSubstr("kept"));
  }
}

}  // namespace
}  // namespace treadle::test
