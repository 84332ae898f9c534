// The parts of multigrid, each against what it promises.
#include <cstddef>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "krylov/cg.hpp"
#include "precond/amg/multigrid.hpp"
#include "solve/plain_algebra.hpp"

namespace treadle::test {
namespace {

namespace amg {

using namespace detail;

template <Scalar W>
std::vector<W> applied(const Operator<W>& op, const std::vector<W>& x) {
  std::vector<W> y(op.rows(), W(NAN));
  op.apply(x.data(), y.data());
  return y;
}

template <Scalar W>
W dot(const std::vector<W>& x, const std::vector<W>& y) {
  W sum{};
  for (std::size_t i = 0; i < x.size(); ++i) sum += conjugate(x[i]) * y[i];
  return sum;
}

template <Scalar W>
Levels<W> levels_of(const Csr<W>& a, NearNull<W> near_null = {}) {
  return build_levels<W>({DistCsr<W>(rows_of(a)), true}, smoothed_aggregation<W>(HUGE_VAL, Team()),
                         std::move(near_null), Host());
}

Aggregates aggregates_of(const Csr<double>& a) {
  return aggregate(strength_of(DistCsr<double>(rows_of(a)), 1, Team()), 0.1, Team());
}

template <Scalar W>
void expect_galerkin(const Levels<W>& levels) {
  ASSERT_GE(levels.size(), 3);
  for (std::size_t k = 0; k + 1 < levels.size(); ++k) {
    EXPECT_LT(galerkin_error(levels[k + 1].a->entries().local, levels[k].a->entries().local,
                             levels[k].transfer.p->entries().local),
              1e-12);
  }
}

TEST(Amg, EachLevelIsRAPOfTheOneAbove) {
  using Complex = std::complex<double>;
  expect_galerkin(levels_of(diffusion<double>(40, 0.01).csr()));
  expect_galerkin(levels_of(diffusion<Complex>(40, 0.01).csr()));
  expect_galerkin(levels_of<Complex>(diffusion<Complex>(34, 0.01).csr(),
                                     {1, 2, random_vector<Complex>(2 * 34 * 34, 1)}));
}

TEST(Amg, UnsmoothedAggregationActsAsItsMatrixWould) {
  const Csr<double> a = diffusion<double>(15, 0.01).csr();
  const Aggregates aggregates = aggregates_of(a);
  const auto p =
      piecewise_constant_prolongator<double>(aggregates, 1, IndexMap(aggregates.count), Team());
  const DistCsr<double> entries = p->entries();
  EXPECT_LT(galerkin_error(p->galerkin_product(DistCsr<double>(rows_of(a))).local, rows_of(a),
                           entries.local),
            1e-12);
  const auto coarse = random_vector<double>(p->cols(), 1);
  EXPECT_EQ(applied<double>(*p, coarse), applied<double>(*Host().make_operator(entries), coarse));
  const auto fine = random_vector<double>(p->rows(), 2);
  std::vector<double> restricted(p->cols());
  p->apply_adjoint(fine.data(), restricted.data());
  EXPECT_NEAR(dot(restricted, coarse), dot(fine, applied<double>(*p, coarse)), 1e-10);
}

TEST(Amg, TheTentativeProlongatorReproducesTheNearNullVectors) {
  const Csr<double> a = diffusion<double>(15, 0.01).csr();
  std::vector<double> fine(a.rows(), 1);  // the constants, and a slope
  for (std::int64_t i = 0; i < a.rows(); ++i) fine.push_back(static_cast<double>(i));
  NearNull<double> near_null{1, 2, fine};
  const Csr<double> p = tentative_prolongator(aggregates_of(a), near_null, Team());
  ASSERT_EQ(near_null.block, 2);
  for (int v = 0; v < 2; ++v) {
    const auto coarse = near_null.vectors.begin() + v * p.cols();
    EXPECT_LT(largest_difference(test::product(p, {coarse, coarse + p.cols()}),
                                 {fine.begin() + v * p.rows(), fine.begin() + (v + 1) * p.rows()}),
              1e-11);
  }
}

TEST(Amg, InterpolationKeepsTheConstantsOfANeumannProblemOnEveryLevel) {
  const Csr<double> a = diffusion<double>(40, 0).csr();
  for (const auto& coarsening :
       {smoothed_aggregation<double>(HUGE_VAL, Team()), classical_coarsening<double>(Team())}) {
    const Levels<double> levels =
        build_levels<double>({DistCsr<double>(rows_of(a)), true}, coarsening, {}, Host());
    ASSERT_GE(levels.size(), 3);
    for (std::size_t k = 0; k + 1 < levels.size(); ++k) {
      const Prolongator<double>& p = *levels[k].transfer.p;
      EXPECT_LT(largest_difference(applied<double>(p, std::vector<double>(p.cols(), 1)),
                                   std::vector<double>(p.rows(), 1)),
                1e-12);
    }
  }
}

TEST(Amg, TheCycleIsSymmetricAndDefinite) {
  // One coupling of the wrong sign gives the smoother a patch too.
  Entries<double> entries = diffusion<double>(40, 0.01);
  entries.add(70, 70, 9).add(70, 900, 9).add(900, 70, 9).add(900, 900, 9).join(70, 71, 30);
  const Levels<double> levels = levels_of(entries.csr());
  const MultigridCycle<Host, double> cycle(Host(), levels);
  const auto x = random_vector<double>(cycle.rows(), 1);
  auto y = random_vector<double>(cycle.rows(), 2);
  for (double& value : y) value -= 2;
  const double energy = dot(x, applied<double>(cycle, x));
  EXPECT_GT(energy, 0);
  EXPECT_GT(dot(y, applied<double>(cycle, y)), 0);
  EXPECT_NEAR(dot(x, applied<double>(cycle, y)), dot(y, applied<double>(cycle, x)), 1e-13 * energy);
}

/// Damped Jacobi, one sweep on either side.
class JacobiSmoother {
 public:
  JacobiSmoother(const HostSpace<double>& space, const Operator<double>& a,
                 const Level<double>& level)
      : step_(space, a, level.spectrum, {.degree = 1, .range = 2}) {}

  void presmooth(const double* r, double* x, Start start) const {
    start == Start::zero ? step_.from_zero(r, x) : step_.improve(r, x);
  }
  void postsmooth(const double* r, double* x) const { step_.improve(r, x); }

 private:
  ChebyshevIteration<Host, double> step_;
};

TEST(Amg, TakesAnotherCoarseningAndAnotherSmoother) {
  constexpr int kSize = 1023;
  Entries<double> line(kSize);
  for (int i = 0; i + 1 < kSize; ++i) line.join(i, i + 1, 1);
  const Csr<double> a = line.add(0, 0, 1).add(kSize - 1, kSize - 1, 1).csr();
  const Coarsening<double> linear_interpolation = [](const DistCsr<double>& level, double,
                                                     NearNull<double>&) {
    const Rows<double>& fine = level.local;
    const auto size = static_cast<int>(fine.rows / 2);
    Entries<double> p(static_cast<int>(fine.rows), size);
    for (int j = 0; j < size; ++j) p.add(2 * j, j, 0.5).add(2 * j + 1, j, 1).add(2 * j + 2, j, 0.5);
    return Transfer<double>{size < 7 ? nullptr
                                     : matrix_prolongator(DistCsr<double>(p.csr()), 1, Team())};
  };
  const Levels<double> levels =
      build_levels<double>({DistCsr<double>(rows_of(a)), true}, linear_interpolation, {}, Host());
  EXPECT_EQ(levels.size(), 5);  // 63 rows are few enough to factor
  const MultigridCycle<Host, double, JacobiSmoother> cycle(Host(), levels);

  const auto b = random_vector<double>(kSize, 1);
  std::vector<double> x(kSize);
  std::vector<double> r = b;
  int iterations = 0;
  cg<HostSpace<double>, double>(cycle.space(), *levels.front().a, cycle, {x.data(), r.data()},
                                [&](const Estimate&) { return ++iterations < 12; });
  EXPECT_LT(true_residual(a, b, x), 1e-8);
}

}  // namespace amg

}  // namespace

}  // namespace treadle::test
