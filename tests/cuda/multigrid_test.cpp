#include <gmock/gmock.h>

#include <map>

#include "cuda/solving.hpp"
#include "precond/amg/patches.hpp"
#include "solve/meshes.hpp"

namespace treadle::test::multigrid {
namespace {

using testing::HasSubstr;

using DeviceMultigrid = SolvingOnDevice;

constexpr SolverOptions kMultigrid = by_residual({.preconditioner = Preconditioner::amg}, 1e-6);
// The rows of slivers fill b, so the rest of the error shows only late.
constexpr SolverOptions kDeepMultigrid = by_residual(kMultigrid, 1e-10);

/// Flat triangles side by side, so that each patch overlaps the next.
Csr<double> with_row_of_slivers() {
  Entries<double> entries = diffusion<double>(40, 1e-2);
  for (int i = 810; i < 826; i += 2) {
    for (const int row : {-1, 0, 1}) {
      for (const int column : {-1, 0, 1})
        entries.add(i + row, i + column, 100 * (row == 0 ? -2 : 1) * (column == 0 ? -2 : 1));
    }
  }
  return entries.csr();
}

TEST(ColouredPatches, NoneReadsWhatAnotherOfItsColourWrites) {
  const detail::DistCsr<double> a(with_row_of_slivers());
  const auto all = detail::Patches<double>(a, 1, detail::Team()).coloured();
  ASSERT_GT(all.offsets.size(), 3);
  for (std::size_t colour = 0; colour + 1 < all.offsets.size(); ++colour) {
    std::map<std::int32_t, std::int64_t> writers;
    for (auto s = all.offsets[colour]; s < all.offsets[colour + 1]; ++s)
      EXPECT_TRUE(writers.emplace(all.slots[s].row, all.slots[s].first_slot).second);
    for (auto s = all.offsets[colour]; s < all.offsets[colour + 1]; ++s) {
      for (auto k = all.slots[s].first_entry; k < all.slots[s + 1].first_entry; ++k) {
        const auto writer = writers.find(all.columns[k]);
        EXPECT_TRUE(writer == writers.end() || writer->second == all.slots[s].first_slot);
      }
    }
  }
}

TEST_F(DeviceMultigrid, IsChosenWhereTheHostChoosesIt) {
  const Csr<double> a = diffusion<double>(sized(20, 300), 1e-3).csr();
  const auto b = random_vector<double>(a.rows(), 1);
  cuda::Solver<double> solver(a, by_residual());
  // A named method keeps the host from factors.
  expect_alike(solve_by(solver, b), solved(a, b, by_residual({Method::cg})), 1e-6);
  const Report windy = expect_as_on_host(convection<double>(sized(20, 300), 1e-3, 0.1).csr(),
                                         by_residual({Method::bicgstab}, 1e-6));
  EXPECT_EQ(steps_of(windy), "bicgstab amg converged");
}

TEST_F(DeviceMultigrid, TakesTheHostsIterationsWithSlivers) {
  expect_as_on_host(with_slivers(), kDeepMultigrid);
}

TEST_F(DeviceMultigrid, TakesTheHostsIterationsWherePatchesOverlap) {
  expect_as_on_host(with_row_of_slivers(), kDeepMultigrid);
}

TEST_F(DeviceMultigrid, TakesCoordinatesInAnotherNumbering) {
  const Truss truss;
  const Csr<double> a = renamed(truss.a, [](int i) { return i % 2 * Truss::kNodes + i / 2; });
  const Report report =
      expect_as_on_host<double>(a, kMultigrid, {.coordinates = {truss.points, 2}});
  EXPECT_THAT(report.choices.back().detail, HasSubstr("2 unknowns a node and rigid motions"));
}

TEST_F(DeviceMultigrid, TakesNearNullVectorsAndABlockSize) {
  // With its unknowns in unlike units, the near-null vector of diffusion is no constant.
  Csr<double> a = diffusion<double>(16, 1e-3).csr();
  std::vector<double> near_null = random_vector<double>(a.rows(), 5);
  for (int i = 0; i < a.rows(); ++i) {
    for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k)
      a.values()[k] /= near_null[i] * near_null[a.columns()[k]];
  }
  EXPECT_LT(
      expect_as_on_host<double>(a, kMultigrid, {.near_null = near_null}).iterations,
      solved(a, product(a, random_vector<double>(a.cols(), 11)), kMultigrid).report.iterations);
  const Report blocked =
      expect_as_on_host<double>(diffusion<double>(12, 1).csr(), kMultigrid, {.block_size = 2});
  EXPECT_THAT(blocked.choices.back().detail, HasSubstr("2 unknowns a node"));
}

TEST_F(DeviceMultigrid, RefusesAPreconditionerOnTheHostAndHintsThatDoNotFit) {
  const auto refusal = [](const SolverHints<double>& hints) {
    return refusal_of(
        [&] { return cuda::Solver<double>(diffusion<double>(2, 1).csr(), {}, hints); });
  };
  EXPECT_THAT(refusal({.preconditioner = [](auto r, auto z) { z[0] = r[0]; }}),
              HasSubstr("custom does not run on a GPU"));
  EXPECT_THAT(refusal({.near_null = std::vector<double>(3)}), HasSubstr("near_null has 3 values"));
}

}  // namespace
}  // namespace treadle::test::multigrid
