#include <gmock/gmock.h>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;
using Complex = std::complex<double>;

template <Scalar T>
std::string refusal(const Csr<T>& a, const SolverOptions& options = {}) {
  return refusal_of([&] { return Solver<T>(a, options); });
}

TEST(Refusal, NamesAnEntryThatIsNotFinite) {
  EXPECT_THAT(refusal(diffusion<double>(3, 1).add(1, 1, NAN).csr()),
              HasSubstr("NaN at row 1, column 1"));
  EXPECT_THAT(refusal(Entries<Complex>(9).add(8, 0, {0, -HUGE_VAL}).csr()),
              HasSubstr("infinity at row 8, column 0"));
}

TEST(Refusal, NamesWhatDoesNotSuitTheMatrix) {
  using P = Preconditioner;
  const Csr<double> wide = rectangular<double>(2, 3).csr();
  const Csr<double> definite = diffusion<double>(3, 1).csr();
  EXPECT_THAT(refusal(wide, {.method = Method::gmres}), HasSubstr("2 x 3"));
  EXPECT_THAT(refusal(wide, {.preconditioner = P::amg}), HasSubstr("least squares"));
  EXPECT_THAT(refusal(definite, {.preconditioner = P::schur}), HasSubstr("saddle point"));
  EXPECT_THAT(refusal(definite, {.preconditioner = P::custom}), HasSubstr("hints hold none"));
  EXPECT_THAT(refusal(definite, {.method = Method::lu, .preconditioner = P::sgs}),
              HasSubstr("takes no preconditioner"));
  const std::vector<double> near_null(10, 1);
  EXPECT_THAT(refusal_of([&] { return Solver<double>(definite, {}, {.near_null = near_null}); }),
              HasSubstr("near_null has 10 values"));
}

TEST(Refusal, NamesAnAsymmetryBeyondRounding) {
  const SolverOptions cg{.method = Method::cg};
  EXPECT_EQ(refusal(diffusion<double>(3, 1).add(0, 1, 2e-15).csr(), cg), "accepted");
  const Csr<double> skewed = diffusion<double>(3, 1).add(0, 8, 1e-6).csr();
  EXPECT_THAT(refusal(skewed, cg),
              HasSubstr("row 0, column 8 holds 1e-06, but row 8, column 0 holds 0"));
  EXPECT_THAT(refusal(skewed, {.method = Method::minres}), HasSubstr("as minres needs"));
  EXPECT_THAT(refusal(skewed, {.preconditioner = Preconditioner::ic0}), HasSubstr("as ic0 needs"));
  EXPECT_THAT(refusal(Entries<Complex>(2).add(0, 1, {1, 2}).add(1, 0, {1, 2}).csr(), cg),
              HasSubstr("not Hermitian"));
  EXPECT_THAT(refusal(Entries<Complex>(1).add(0, 0, {1, 2}).csr(), cg),
              HasSubstr("1+2i, which is not real"));
}

TEST(Refusal, NamesABadOption) {
  const Csr<double> a = diffusion<double>(2, 1).csr();
  EXPECT_THAT(refusal(a, {.rtol = -1}), HasSubstr("rtol"));
  EXPECT_THAT(refusal(a, {.rtol = NAN}), HasSubstr("rtol"));
  EXPECT_THAT(refusal(a, {.atol = HUGE_VAL}), HasSubstr("atol"));
  EXPECT_THAT(refusal(a, {.max_iterations = -1}), HasSubstr("max_iterations"));
  EXPECT_THAT(refusal(a, {.max_memory = -1}), HasSubstr("max_memory"));
  EXPECT_THAT(refusal(a, {.restart = 0}), HasSubstr("restart"));
  EXPECT_THAT(refusal(a, {.threads = -1}), HasSubstr("threads"));
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the misuse under test
  EXPECT_THAT(refusal(a, {.method = Method{99}}), HasSubstr("99 is not a method"));
}

TEST(Refusal, BadVectorsLeaveXAsItWas) {
  const Solver<double> solver(diffusion<double>(2, 1).csr());
  std::vector<double> x{7, 7, 7, HUGE_VAL};
  const auto with = [&](const std::vector<double>& b, const SolveOptions& options = {}) {
    return refusal_of([&] { solver.solve(b, x, options); });
  };
  EXPECT_THAT(with({1, 2, 3}), HasSubstr("b has 3 values, but the matrix has 4 rows"));
  EXPECT_THAT(with({1, 2, NAN, 4}), HasSubstr("b holds NaN at row 2"));
  EXPECT_THAT(with({1e308, 1e308, 1e308, 1e308}), HasSubstr("norm of b"));
  EXPECT_THAT(with({1, 2, 3, 4}, {.x_is_guess = true}), HasSubstr("guess holds infinity at row 3"));
  EXPECT_THAT(with(x), HasSubstr("overlap"));
  EXPECT_THAT(refusal_of([&] { solver.solve(x, {}); }), HasSubstr("x has 0 values"));
  EXPECT_THAT(x, testing::ElementsAre(7, 7, 7, HUGE_VAL));
}

TEST(Refusal, ARefusedUpdateChangesNothing) {
  const Csr<double> a = diffusion<double>(3, 1).csr();
  Solver<double> solver(a, {.method = Method::cg});
  EXPECT_THROW(solver.update(diffusion<double>(4, 1).csr()), Error);
  EXPECT_THROW(solver.update(diffusion<double>(3, 5).add(0, 1, 1).csr()), Error);
  const auto b = random_vector<double>(9, 1);
  std::vector<double> x(9);
  solver.solve(b, x);
  EXPECT_EQ(x, solved(a, b).x);
}

}  // namespace
}  // namespace treadle::test
