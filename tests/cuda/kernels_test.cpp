// Each kernel of the solver in each precision, on the smallest system that needs it.
// emulator/unlaunched.py lists those that no test has reached.
#include <gmock/gmock.h>

#include "cuda/solving.hpp"

namespace treadle::test::kernels {
namespace {

using testing::HasSubstr;
using P = Preconditioner;

template <class T>
class DeviceKernels : public SolvingOnDevice {
 protected:
  Report check(const Csr<T>& a, const SolverOptions& options, const SolverHints<T>& hints = {}) {
    return expect_as_on_host(a, by_residual(options, 1e-5), hints);
  }

  /// Convergence would make up for a faulty preconditioner, but an early iterate shows it.
  Report check_iterate(const Csr<T>& a, Method method, P m, int iterations) {
    const SolverOptions options{
        .method = method, .preconditioner = m, .rtol = 1e-12, .max_iterations = iterations};
    const auto b = product(a, random_vector<T>(a.cols(), 11));
    cuda::Solver<T> solver(a, options);
    const Solution<T> solution = solve_by(solver, b);
    EXPECT_LT(true_residual(a, b, solution.x), 0.5);
    expect_alike(solution, solved(a, b, options), 1e-4);
    return solution.report;
  }

  /// Two fields on a grid, stored one after the other, of which the second is in other units.
  static Csr<T> two_fields(T unit) {
    const Csr<T> grid = diffusion<T>(9, 1).csr();
    Entries<T> entries(2 * 81);
    for (int i = 0; i < 81; ++i) {
      for (auto k = grid.offsets()[i]; k < grid.offsets()[i + 1]; ++k) {
        const int j = grid.columns()[k];
        const T value = grid.values()[k];
        entries.add(i, j, value).add(81 + i, 81 + j, unit * unit * value);
        entries.add(i, 81 + j, unit * value / 8).add(81 + i, j, unit * value / 8);
      }
    }
    return entries.csr();
  }
};

using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(DeviceKernels, Reals, );

TYPED_TEST(DeviceKernels, OfEachMethodAndPreconditioner) {
  using enum Method;
  for (const P m : {P::none, P::jacobi, P::chebyshev}) {
    for (const Method method : {cg, pipelined_cg, minres})
      this->check_iterate(diffusion<TypeParam>(4, 4).csr(), method, m, 3);
    for (const Method method : {gmres, fgmres, bicgstab})
      this->check_iterate(convection<TypeParam>(4, 4, 1).csr(), method, m, 2);
  }
}

TYPED_TEST(DeviceKernels, OfDirichletRowsANullSpaceAndHugeRows) {
  Entries<TypeParam> rod(6);
  for (int i = 1; i < 5; ++i) rod.add(i, i - 1, -1).add(i, i, 6).add(i, i + 1, -1);
  this->check(rod.add(0, 0, -7).add(5, 5, -7).csr(), {Method::cg, P::jacobi});

  Entries<TypeParam> ring(5);
  for (int i = 0; i < 5; ++i) ring.join(i, (i + 1) % 5, 1);
  EXPECT_THAT(this->check(ring.csr(), {Method::cg, P::jacobi}).findings,
              testing::Contains(HasSubstr("Every row sums to zero")));

  Csr<TypeParam> grid = convection<TypeParam>(4, 40, 1).csr();
  for (TypeParam& value : grid.values().first(grid.offsets()[1])) value *= 1e12;
  this->check(grid, {Method::gmres, P::jacobi});
}

TYPED_TEST(DeviceKernels, OfLevelsInEachPrecisionAndNumbering) {
  for (const TypeParam unit : {1, 4096}) {
    const Csr<TypeParam> by_component = this->two_fields(unit);
    const Csr<TypeParam> by_node = renamed(by_component, [](int i) { return i % 81 * 2 + i / 81; });
    for (const Csr<TypeParam>& a : {by_component, by_node}) {
      EXPECT_THAT(this->check_iterate(a, Method::cg, P::amg, 2).choices.back().detail,
                  HasSubstr(unit == 1 ? "2 levels in single" : "2 levels in double"));
    }
  }
}

TYPED_TEST(DeviceKernels, OfPatchesInEachPrecision) {
  for (const TypeParam lone : {1.0, 1e8}) {
    Entries<TypeParam> entries = diffusion<TypeParam>(16, 1);
    for (const int row : {-1, 0, 1}) {
      for (const int column : {-1, 0, 1})
        entries.add(100 + row, 100 + column, 50 * (row == 0 ? -2 : 1) * (column == 0 ? -2 : 1));
    }
    const Report report = this->check_iterate(entries.add(0, 0, lone).csr(), Method::cg, P::amg, 1);
    EXPECT_THAT(report.choices.back().detail, HasSubstr(lone == 1 ? "single" : "double"));
  }
}

}  // namespace
}  // namespace treadle::test::kernels
