#include <gmock/gmock.h>

#include <treadle/core/error.hpp>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;
using Complex = std::complex<double>;

template <class Work>
std::string refusal_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

template <Scalar T>
std::string refusal(const Csr<T>& a, const SolverOptions& options = {}) {
  return refusal_of([&] { return Solver<T>(a, options); });
}

TEST(Refusal, NamesAnEntryThatIsNotFinite) {
  EXPECT_THAT(refusal(diffusion<double>(3, 1).add(1, 1, NAN).csr()),
              HasSubstr("NaN at row 2, column 2"));
  EXPECT_THAT(refusal(Entries<Complex>(9).add(8, 0, {0, -HUGE_VAL}).csr()),
              HasSubstr("infinity at row 9, column 1"));
}

TEST(Refusal, NeedsASquareMatrix) {
  const std::vector<std::int32_t> none;
  EXPECT_THAT(refusal(Csr<double>::from_triplets(2, 3, none, none, {})), HasSubstr("2 x 3"));
}

TEST(Refusal, NamesAnAsymmetryBeyondRounding) {
  EXPECT_EQ(refusal(diffusion<double>(3, 1).add(0, 1, 2e-15).csr()), "accepted");
  EXPECT_THAT(refusal(diffusion<double>(3, 1).add(0, 8, 1e-6).csr()),
              HasSubstr("row 1, column 9 holds 1e-06, but row 9, column 1 holds 0"));
  EXPECT_THAT(refusal(Entries<double>(2).add(0, 0, 4).add(1, 0, -1).add(1, 1, 4).csr()),
              HasSubstr("only the lower triangle"));
  EXPECT_THAT(refusal(Entries<Complex>(2).add(0, 1, {1, 2}).add(1, 0, {1, 2}).csr()),
              HasSubstr("not Hermitian"));
  EXPECT_THAT(refusal(Entries<Complex>(1).add(0, 0, {1, 2}).csr()),
              HasSubstr("1+2i, which is not real"));
}

TEST(Refusal, NamesABadOption) {
  const Csr<double> a = diffusion<double>(2, 1).csr();
  EXPECT_THAT(refusal(a, {.rtol = -1}), HasSubstr("rtol"));
  EXPECT_THAT(refusal(a, {.rtol = NAN}), HasSubstr("rtol"));
  EXPECT_THAT(refusal(a, {.atol = HUGE_VAL}), HasSubstr("atol"));
  EXPECT_THAT(refusal(a, {.max_iterations = -1}), HasSubstr("max_iterations"));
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
  EXPECT_THAT(with({1, 2, NAN, 4}), HasSubstr("b holds NaN at row 3"));
  EXPECT_THAT(with({1e308, 1e308, 1e308, 1e308}), HasSubstr("norm of b"));
  EXPECT_THAT(with({1, 2, 3, 4}, {.x_is_guess = true}), HasSubstr("guess holds infinity at row 4"));
  EXPECT_THAT(with(x), HasSubstr("overlap"));
  EXPECT_THAT(refusal_of([&] { solver.solve(x, {}); }), HasSubstr("x has 0 values"));
  EXPECT_THAT(x, testing::ElementsAre(7, 7, 7, HUGE_VAL));
}

TEST(Refusal, ARefusedUpdateChangesNothing) {
  const Csr<double> a = diffusion<double>(3, 1).csr();
  Solver<double> solver(a);
  EXPECT_THROW(solver.update(diffusion<double>(4, 1).csr()), Error);
  EXPECT_THROW(solver.update(diffusion<double>(3, 5).add(0, 1, 1).csr()), Error);
  const auto b = random_vector<double>(9, 1);
  std::vector<double> x(9);
  solver.solve(b, x);
  EXPECT_EQ(x, solved(a, b).x);
}

}  // namespace
}  // namespace treadle::test
