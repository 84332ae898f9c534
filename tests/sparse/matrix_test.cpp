#include <gmock/gmock.h>

#include <thread>

#include <treadle/core/error.hpp>
#include <treadle/sparse/matrix.hpp>

#include "sparse/random_matrices.hpp"
#include "sparse/reference.hpp"
#include "support/threads.hpp"

namespace treadle::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

Csr<double> from_dense(const std::vector<std::vector<double>>& dense) {
  Shape shape{std::ssize(dense), std::ssize(dense[0])};
  std::vector<double> values;
  for (std::int64_t i = 0; i < shape.rows; ++i) {
    for (std::int64_t j = 0; j < shape.cols; ++j) {
      if (dense[i][j] == 0) continue;
      shape.add(i, j);
      values.push_back(dense[i][j]);
    }
  }
  return Csr<double>::from_triplets(shape.rows, shape.cols, shape.i, shape.j, values);
}

template <Scalar T>
void expect_holds(const Matrix<T>& matrix, const Csr<T>& a) {
  for (const Operation operation : {Operation::plain, Operation::transpose, Operation::adjoint}) {
    const bool plain = operation == Operation::plain;
    const MultiplyOptions<T> options{scalar_from<T>(2, 1), scalar_from<T>(-1, 3), operation, 2};
    const auto x = centred_vector<T>(2 * (plain ? a.cols() : a.rows()), 1);
    auto y = centred_vector<T>(2 * (plain ? a.rows() : a.cols()), 2);
    const Reference<T> reference(a, x, y, options);
    matrix.multiply(x, y, options);
    EXPECT_TRUE(reference.matches(y))
        << matrix.format() << ", operation " << static_cast<int>(operation);
  }
  EXPECT_EQ(matrix.nonzeros(), a.nonzeros());
}

Shape mesh(int nodes = 4000) {
  return mirrored(blocked(band(nodes, nodes, 10, 80, 1), 3, 1, 1));
}

TEST(Matrix, DoesNotReadYWhenBetaIsZero) {
  std::vector<double> y{NAN, INFINITY, NAN};
  Matrix(from_dense({{2, 0, 1}, {0, 0, 0}, {0, -4, 0}}))
      .multiply(std::vector<double>{1, 2, 3}, y, {.alpha = 2});
  EXPECT_THAT(y, ElementsAre(10, 0, -16));
}

TEST(Matrix, KeepsAnInfinityOutOfOtherRows) {
  std::vector<double> y(3);
  Matrix(from_dense({{1, 1, 1}, {0, 2, 0}, {0, 0, 0}}))
      .multiply(std::vector<double>{INFINITY, 3, 4}, y);
  EXPECT_THAT(y, ElementsAre(INFINITY, 6, 0));
}

TEST(Matrix, OverwritesYInATransposedProduct) {
  std::vector<double> y(3, 9);
  Matrix(from_dense({{1, 2, 0}, {0, 3, 4}}))
      .multiply(std::vector<double>{5, 6}, y, {.operation = Operation::transpose});
  EXPECT_THAT(y, ElementsAre(5, 28, 24));
}

TEST(Matrix, RefusesMisuse) {
  Matrix a(from_dense({{0, 1}, {1, 0}}));
  std::vector<double> two{3, 8};
  std::vector<double> three(3);
  const auto says = [](const char* text) { return ThrowsMessage<Error>(HasSubstr(text)); };
  EXPECT_THAT([&] { a.multiply(two, two); }, says("overlap"));
  EXPECT_THAT([&] { a.multiply(three, two); }, says("x has 3 values, but the product needs 2"));
  EXPECT_THAT([&] { a.multiply(two, three); }, says("y has 3 values"));
  EXPECT_THAT([&] { a.multiply(two, three, {.vectors = 0}); }, says("at least one vector"));
  EXPECT_THAT([&] { a.update(from_dense({{1, 2}})); }, says("from a 1 x 2"));
  EXPECT_THAT([&] { Matrix(from_dense({{1, 2}})).multiply_dot(two, three); }, says("square"));
  EXPECT_THAT([&] { Matrix(from_dense({{1}}), {.threads = -1}).rows(); }, says("threads"));
  EXPECT_THAT(two, ElementsAre(3, 8));
}

template <class T>
class MatrixOf : public ::testing::Test {};
using Scalars = ::testing::Types<float, double, std::complex<float>, std::complex<double>>;
TYPED_TEST_SUITE(MatrixOf, Scalars, );

TYPED_TEST(MatrixOf, MultipliesPlainTransposedAndAdjoint) {
  for (const Shape& shape : {band(2000, 1500, 30, 100, 1), stencil(20, 10, 10), Shape{5, 3},
                             Shape{0, 4}, Shape{4, 0}, Shape{}}) {
    for (const Values values : {Values::random, Values::symmetric}) {
      const auto a = filled<TypeParam>(shape, values);
      expect_holds(Matrix(a), a);
      expect_holds(Matrix(a.view(), {.expected_products = 1}), a);
    }
  }
}

TYPED_TEST(MatrixOf, GivesTheSameBitsAtAnyThreadCount) {
  const auto a = filled<TypeParam>(mesh(6500), Values::symmetric);
  const auto x = centred_vector<TypeParam>(a.cols(), 1);
  const auto y_and_dot = same_bits_on_any_team([&](int threads) {
    const Matrix matrix(a, {.threads = threads});
    std::vector<TypeParam> y(a.rows() + 1);
    on_threads(threads, [&] { y.back() = matrix.multiply_dot(x, std::span(y).first(a.rows())); });
    return y;
  });
  detail::Wide<TypeParam> expected{};
  for (std::size_t i = 0; i < x.size(); ++i) expected += detail::conjugate(x[i]) * y_and_dot[i];
  EXPECT_LT(std::abs(detail::Wide<TypeParam>(y_and_dot.back()) - expected), 1e-3);
}

TEST(Matrix, ChoosesItsFormatFromTheEntries) {
  const auto format_of = [](const Shape& shape, Values values) {
    const auto a = filled<double>(shape, values);
    const Matrix matrix(a);
    EXPECT_LE(matrix.bytes(), 1.1 * (12 * a.nonzeros() + 4 * a.rows())) << matrix.format();
    EXPECT_THAT(matrix.explain(), HasSubstr("bytes an entry"));
    return matrix.format();
  };
  EXPECT_EQ(format_of(stencil(40, 40, 30), Values::by_diagonal), "diagonals");
  EXPECT_EQ(format_of(stencil(40, 40, 30), Values::symmetric), "symmetric-diagonals");
  EXPECT_EQ(format_of(mesh(), Values::symmetric), "symmetric-blocks-3x3");
  EXPECT_EQ(format_of(constrained(mesh(), 100), Values::symmetric), "symmetric-blocks-3x3");
  EXPECT_EQ(format_of(mesh(), Values::random), "blocks-3x3");
  EXPECT_EQ(format_of(band(40'000, 40'000, 14, 500, 1), Values::random), "slices");
  EXPECT_EQ(format_of(band(70'000, 70'000, 60, 500, 1), Values::few), "slices+dictionary");
  EXPECT_EQ(format_of(band(50'000, 400'000, 160, 400'000, 1), Values::uniform),
            "panels+dictionary");
  EXPECT_EQ(Matrix(filled<double>(mesh(), Values::random), {.expected_products = 3}).format(),
            "csr");
}

TEST(Matrix, UpdatesFromSymmetricToUnsymmetricAndBack) {
  for (const Shape& shape : {mesh(), stencil(40, 40, 30)}) {
    Matrix matrix(filled<double>(shape, Values::symmetric));
    const auto update = [&](Values values, unsigned seed) {
      const auto next = filled<double>(shape, values, seed);
      matrix.update(next);
      expect_holds(matrix, next);
      return matrix.format();
    };
    EXPECT_THAT(update(Values::symmetric, 2), HasSubstr("symmetric"));
    EXPECT_THAT(update(Values::random, 3), Not(HasSubstr("symmetric")));
    update(Values::symmetric, 4);
  }
}

TEST(Matrix, UpdatesFromConstantToRandomValues) {
  for (const Shape& shape : {stencil(30, 20, 10), band(9000, 8000, 14, 500, 1)}) {
    Matrix matrix(filled<double>(shape, Values::uniform));
    for (const Values values :
         {Values::uniform, Values::by_diagonal, Values::few, Values::random}) {
      const auto next = filled<double>(shape, values, 2);
      matrix.update(next.view());
      expect_holds(matrix, next);
    }
  }
}

TEST(Matrix, UpdatesToAnotherPattern) {
  Matrix matrix(filled<double>(stencil(10, 10, 10), Values::random));
  for (const Shape& shape :
       {band(1000, 1000, 9, 50, 1), Shape{1000, 1000}, stencil(20, 5, 10), stencil(5, 20, 10)}) {
    const auto next = filled<double>(shape, Values::random);
    matrix.update(next);
    expect_holds(matrix, next);
  }
}

TEST(Matrix, KeepsNoTransposeOfASymmetricMatrix) {
  for (const Values values : {Values::symmetric, Values::random}) {
    const auto a = filled<double>(mirrored(band(500, 500, 4, 200, 1)), values);
    const Matrix matrix(a);
    const std::int64_t before = matrix.bytes();
    expect_holds(matrix, a);
    EXPECT_EQ(matrix.bytes() == before, values == Values::symmetric);
  }
}

TEST(Matrix, OwnsItsData) {
  auto a = filled<double>(band(100, 100, 5, 9, 1), Values::random);
  const auto original = a;
  const Matrix matrix(a.view(), {.expected_products = 1});
  std::ranges::fill(a.values(), NAN);
  expect_holds(matrix, original);
}

TEST(Matrix, ServesSeveralCallersAtOnce) {
  for (const Values values : {Values::symmetric, Values::random}) {
    const auto a = filled<double>(mesh(), values);
    const Matrix matrix(a);
    std::vector<std::thread> callers(3);
    for (auto& caller : callers) caller = std::thread([&] { expect_holds(matrix, a); });
    for (auto& caller : callers) caller.join();
  }
}

}  // namespace
}  // namespace treadle::test
