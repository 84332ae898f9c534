#include <gmock/gmock.h>
#include <treadle/treadle.h>

#include <array>
#include <cmath>
#include <complex>
#include <memory>
#include <vector>

namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

using MatrixHandle = std::unique_ptr<treadle_matrix, decltype(&treadle_matrix_destroy)>;
using SolverHandle = std::unique_ptr<treadle_solver, decltype(&treadle_solver_destroy)>;
using FactorHandle =
    std::unique_ptr<treadle_factorization, decltype(&treadle_factorization_destroy)>;

MatrixHandle matrix_of(const treadle_sparse& a) {
  treadle_matrix* made = nullptr;
  EXPECT_EQ(treadle_matrix_create(&a, 0, &made), TREADLE_DONE) << treadle_message();
  return {made, treadle_matrix_destroy};
}

SolverHandle solver_of(const treadle_sparse& a, const treadle_solver_options& options = {}) {
  treadle_solver* made = nullptr;
  EXPECT_EQ(treadle_solver_create(&a, &options, &made), TREADLE_DONE) << treadle_message();
  return {made, treadle_solver_destroy};
}

FactorHandle factors_of(const treadle_sparse& a,
                        const treadle_factorization_options* options = nullptr) {
  treadle_factorization* made = nullptr;
  EXPECT_EQ(treadle_factorization_create(&a, options, &made), TREADLE_DONE) << treadle_message();
  return {made, treadle_factorization_destroy};
}

/// [4 1; 0 3; 0 2], or its first two rows.
template <class Index, class T = double>
struct Arrays {
  int layout = TREADLE_CSR;
  Index first = 0;
  std::vector<Index> major{0, 2, 3, 4};
  std::vector<Index> minor{0, 1, 1, 1};
  std::vector<T> values{4, 1, 3, 2};

  treadle_sparse described(int scalar = TREADLE_DOUBLE) const {
    return {3,
            2,
            4,
            major.data(),
            minor.data(),
            values.data(),
            layout,
            scalar,
            sizeof(Index),
            static_cast<int>(first)};
  }
  treadle_sparse square() const {
    treadle_sparse a = described();
    a.rows = 2;
    a.entries = 3;
    return a;
  }
};

template <class Index>
void expect_products_in_every_layout() {
  for (const Index first : {0, 1}) {
    for (Arrays<Index> a : {Arrays<Index>{TREADLE_CSR, first},
                            Arrays<Index>{TREADLE_CSC, first, {0, 1, 4}, {0, 0, 1, 2}},
                            Arrays<Index>{TREADLE_COO, first, {0, 0, 1, 2}, {0, 1, 1, 1}}}) {
      for (Index& index : a.major) index += first;
      for (Index& index : a.minor) index += first;
      const MatrixHandle matrix = matrix_of(a.described());
      std::vector<double> x{1, 10};
      std::vector<double> y(3);
      treadle_matrix_multiply(matrix.get(), TREADLE_PLAIN, x.data(), y.data());
      EXPECT_THAT(y, ElementsAre(14, 30, 20));
      treadle_matrix_multiply(matrix.get(), TREADLE_TRANSPOSE, y.data(), x.data());
      EXPECT_THAT(x, ElementsAre(56, 144));
    }
  }
}

TEST(C, MultipliesInEveryLayoutWidthAndOrigin) {
  expect_products_in_every_layout<std::int32_t>();
  expect_products_in_every_layout<std::int64_t>();
}

template <class T>
void expect_adjoint(int scalar, T entry, T conjugate) {
  const MatrixHandle matrix = matrix_of(Arrays<int, T>{.values{4, entry, 3, 2}}.described(scalar));
  const std::vector<T> x{1, 0, 0};
  std::vector<T> y(2);
  treadle_matrix_multiply(matrix.get(), TREADLE_ADJOINT, x.data(), y.data());
  EXPECT_THAT(y, ElementsAre(T{4}, conjugate));
}

TEST(C, MultipliesEveryScalarType) {
  expect_adjoint<float>(TREADLE_FLOAT, 5, 5);
  expect_adjoint<std::complex<float>>(TREADLE_COMPLEX_FLOAT, {1, 2}, {1, -2});
  expect_adjoint<std::complex<double>>(TREADLE_COMPLEX_DOUBLE, {1, 2}, {1, -2});
}

TEST(C, AnAbsoluteToleranceMayStandAlone) {
  const SolverHandle solver = solver_of(Arrays<int>().square(), {.method = "gmres", .atol = 1e-30});
  const std::vector<double> b{6, 6};
  std::vector<double> x{1, 2 + 1e-10};
  treadle_report report{};
  treadle_solver_solve(solver.get(), b.data(), x.data(), x.data(), &report);
  EXPECT_LT(report.residual, 1e-14);
}

TEST(C, SolvesFromAGuessAndAfterAnUpdate) {
  const SolverHandle solver = solver_of(Arrays<int>().square(), {.method = "gmres", .rtol = 1e-13});
  const std::vector<double> b{6, 6};
  const std::vector<double> exact{1, 2};
  std::vector<double> x(2);
  treadle_report report{};
  EXPECT_EQ(treadle_solver_solve(solver.get(), b.data(), exact.data(), x.data(), &report), 0);
  EXPECT_EQ(x, exact);
  EXPECT_EQ(report.iterations, 0);
  EXPECT_STREQ(report.method, "gmres");
  EXPECT_STREQ(report.reason, "converged");

  const Arrays<int> halved{.values{2, 0.5, 1.5}};
  const treadle_sparse described = halved.square();
  EXPECT_EQ(treadle_solver_update(solver.get(), &described), TREADLE_DONE);
  EXPECT_EQ(treadle_solver_solve(solver.get(), b.data(), x.data(), x.data(), nullptr), 0);
  EXPECT_THAT(x, Pointwise(DoubleNear(1e-11), {2, 4}));
}

TEST(C, SaysWhyASystemIsNotSolved) {
  const SolverHandle solver = solver_of(
      Arrays<int>().described(), {.method = "lsmr", .preconditioner = "none", .max_iterations = 1});
  const std::vector<double> b{1, 6, 1};
  std::vector<double> x(2);
  treadle_report report{};
  EXPECT_EQ(treadle_solver_solve(solver.get(), b.data(), nullptr, x.data(), &report),
            TREADLE_NOT_SOLVED);
  EXPECT_STREQ(report.reason, "max-iterations");
  EXPECT_GT(report.residual, 0.01);
  EXPECT_THAT(treadle_message(), HasSubstr("iteration"));
}

TEST(C, SolvesWithTheTransposeOfATallMatrix) {
  const SolverHandle solver = solver_of(Arrays<int>().described());
  treadle_solve_options options{.size = sizeof options, .operation = TREADLE_TRANSPOSE};
  const std::vector<double> b{4, 14};
  std::vector<double> x(3);
  EXPECT_EQ(treadle_solver_solve_with(solver.get(), &options, b.data(), nullptr, x.data(), nullptr),
            0);
  EXPECT_THAT(x, Pointwise(DoubleNear(1e-11), {1, 3, 2}));
  options.atol = 100;
  EXPECT_EQ(treadle_solver_solve_with(solver.get(), &options, b.data(), nullptr, x.data(), nullptr),
            0);
  EXPECT_THAT(x, ElementsAre(0, 0, 0));
}

TEST(C, FactorsAndSolvesEitherWay) {
  const FactorHandle factors = factors_of(Arrays<int>().square());
  std::vector<double> x{6, 6, 4, 0};
  EXPECT_EQ(treadle_factorization_solve(factors.get(), TREADLE_PLAIN, 2, x.data(), x.data()), 0);
  EXPECT_THAT(x, ElementsAre(1, 2, 1, 0));
  const std::vector<double> b{4, 7};
  EXPECT_EQ(treadle_factorization_solve(factors.get(), TREADLE_TRANSPOSE, 1, b.data(), x.data()),
            0);
  EXPECT_THAT(x, ElementsAre(1, 2, 1, 0));

  std::array<std::int64_t, 3> counts{};
  EXPECT_EQ(treadle_factorization_inertia(factors.get(), counts.data()), TREADLE_BAD_INPUT);
  const Arrays<int> indefinite{.values{4, 0, -2}};
  const treadle_sparse described = indefinite.square();
  EXPECT_EQ(treadle_factorization_update(factors.get(), &described), TREADLE_DONE);
  EXPECT_EQ(treadle_factorization_inertia(factors.get(), counts.data()), TREADLE_DONE);
  EXPECT_THAT(counts, ElementsAre(1, 1, 0));
  double sign = 0;
  double log_abs = 0;
  EXPECT_EQ(treadle_factorization_log_determinant(factors.get(), &sign, &log_abs), TREADLE_DONE);
  EXPECT_NEAR(sign * std::exp(log_abs), -8, 1e-13);
  EXPECT_EQ(treadle_factorization_inverse_diagonal(factors.get(), x.data()), TREADLE_DONE);
  EXPECT_THAT(x, ElementsAre(0.25, -0.5, 1, 0));
}

TEST(C, NamesASingularRowAsTheCallerCounts) {
  for (const int first : {0, 1}) {
    const Arrays<int> a{.first = first,
                        .major{first, first + 2, first + 3},
                        .minor{first, first + 1, first + 1},
                        .values{4, 0, 0}};
    std::vector<double> x{1, 1};
    EXPECT_EQ(treadle_factorization_solve(factors_of(a.square()).get(), 0, 1, x.data(), x.data()),
              TREADLE_SINGULAR);
    EXPECT_THAT(treadle_message(),
                HasSubstr(first == 0 ? "row 1 (counted from 0)" : "row 2 (counted from 1)"));
  }
}

TEST(C, TakesOptionsOfEarlierAndLaterReleases) {
  const Arrays<int> arrays;
  const treadle_sparse a = arrays.square();
  struct {
    treadle_factorization_options known;
    std::int64_t newer;
  } options{{.size = 8, .kind = "unread"}, 0};
  EXPECT_TRUE(factors_of(a, &options.known));
  options.known = {.size = sizeof options, .kind = "lu"};
  EXPECT_TRUE(factors_of(a, &options.known));

  const auto refusal = [&] {
    treadle_factorization* made = nullptr;
    EXPECT_EQ(treadle_factorization_create(&a, &options.known, &made), TREADLE_BAD_INPUT);
    return treadle_message();
  };
  options.newer = 1;
  EXPECT_THAT(refusal(), HasSubstr("later release"));
  options.known.size = 0;
  EXPECT_THAT(refusal(), HasSubstr("size in the options"));
  options.known = {.size = sizeof options.known, .kind = "cholesky"};
  EXPECT_THAT(refusal(), HasSubstr("not symmetric"));
}

TEST(C, RefusesABadDescriptionAndKeepsTheMatrix) {
  const Arrays<int> arrays;
  const MatrixHandle matrix = matrix_of(arrays.described());
  const auto expect_refusal = [&](auto treadle_sparse::* member, auto value, const char* words) {
    treadle_sparse a = arrays.described();
    a.*member = value;
    treadle_matrix* made = matrix.get();
    EXPECT_EQ(treadle_matrix_create(&a, 0, &made), TREADLE_BAD_INPUT);
    EXPECT_THAT(treadle_message(), HasSubstr(words));
    EXPECT_EQ(made, nullptr);
    EXPECT_EQ(treadle_matrix_update(matrix.get(), &a), TREADLE_BAD_INPUT);
  };
  expect_refusal(&treadle_sparse::rows, -1, "rows must be");
  expect_refusal(&treadle_sparse::cols, 1, "column index 1");
  expect_refusal(&treadle_sparse::entries, 3, "offsets run from");
  expect_refusal(&treadle_sparse::values, nullptr, "values is null");
  expect_refusal(&treadle_sparse::layout, 3, "layout must be");
  expect_refusal(&treadle_sparse::scalar, 4, "scalar must be");
  expect_refusal(&treadle_sparse::index_bytes, 0, "4 or 8");
  expect_refusal(&treadle_sparse::first_index, 1, "offsets run from");

  const std::vector<double> x{1, 10};
  std::vector<double> y(3);
  EXPECT_EQ(treadle_matrix_multiply(matrix.get(), TREADLE_PLAIN, x.data(), y.data()), TREADLE_DONE);
  EXPECT_THAT(y, ElementsAre(14, 30, 20));
  EXPECT_STREQ(treadle_message(), "");
}

TEST(C, RefusesOtherMisuse) {
  const Arrays<int> arrays;
  const MatrixHandle matrix = matrix_of(arrays.described());
  const auto expect_refusal = [](int status, const char* words) {
    EXPECT_EQ(status, TREADLE_BAD_INPUT);
    EXPECT_THAT(treadle_message(), HasSubstr(words));
  };
  std::vector<double> y(3);
  expect_refusal(treadle_matrix_multiply(nullptr, 0, y.data(), y.data()), "matrix is null");
  expect_refusal(treadle_matrix_multiply(matrix.get(), 0, nullptr, y.data()), "x is null");
  expect_refusal(treadle_matrix_multiply(matrix.get(), 3, y.data(), y.data()), "not an operation");
  expect_refusal(treadle_matrix_multiply(matrix.get(), 0, y.data(), y.data()), "overlap");
  const treadle_sparse floats = arrays.described(TREADLE_FLOAT);
  expect_refusal(treadle_matrix_update(matrix.get(), &floats), "scalar type");
  const treadle_solver_options options{.method = "newton"};
  treadle_solver* solver = nullptr;
  expect_refusal(treadle_solver_create(&floats, &options, &solver), "not one of");
  expect_refusal(treadle_solver_create(nullptr, nullptr, &solver), "a is null");
}

}  // namespace
