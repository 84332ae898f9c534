// The dense kernels against plain loops.
#include <gmock/gmock.h>

#include "direct/dense/column_kernels.hpp"
#include "direct/dense/gemm.hpp"
#include "solve/systems.hpp"
#include "support/instruction_sets.hpp"

namespace treadle::test {
namespace {

using detail::Beta;
using detail::Block;
using detail::Trans;
using detail::Uplo;

template <Scalar T>
class Dense {
 public:
  Dense(int rows, int cols, unsigned seed)
      : values_(random_vector<T>((rows + 1) * cols + detail::kBlockPadding, seed)),
        rows_(rows),
        cols_(cols) {}

  Block<T> block() { return {values_.data(), rows_, cols_, rows_ + 1}; }
  T& operator()(int i, int j) { return block()(i, j); }
  const std::vector<T>& values() const { return values_; }

 private:
  std::vector<T> values_;
  int rows_;
  int cols_;
};

template <Scalar T>
T entry_of(const detail::GemmOperands<T>& product, int i, int j) {
  T sum{};
  for (int p = 0; p < product.depth(); ++p) {
    sum +=
        product.a(i, p) * (product.trans == Trans::transpose ? product.b(j, p) : product.b(p, j));
  }
  return sum;
}

template <Scalar T>
void expect_product(int rows, int cols, int depth, Uplo uplo, Trans trans) {
  Dense<T> a(rows, depth, 1);
  Dense<T> b = trans == Trans::transpose ? Dense<T>(cols, depth, 2) : Dense<T>(depth, cols, 2);
  for (const Beta beta : {Beta::one, Beta::zero}) {
    // Without the old values, what follows each column is cleared.
    Dense<T> c(beta == Beta::one ? rows : rows + detail::kBlockPadding, cols, 3);
    Dense<T> expected = c;
    detail::gemm<T>({a.block(), b.block(), uplo, trans}, c.block().rows_in(0, rows), beta);
    for (int j = 0; j < cols; ++j) {
      std::copy(&c(rows, j), &c(c.block().rows, j), &expected(rows, j));
      for (int i = 0; i < rows; ++i) {
        T& entry = expected(i, j);
        entry = (beta == Beta::one ? entry : T{}) -
                entry_of<T>({a.block(), b.block(), uplo, trans}, i, j);
        if (uplo == Uplo::lower && i < j) entry = c(i, j);
      }
    }
    EXPECT_LT(largest_difference(c.values(), expected.values()),
              20 * depth * std::sqrt(depth) * detail::kEpsilon<T>)
        << rows << " x " << cols << " x " << depth;
  }
}

template <Scalar T>
void expect_products() {
  for (const auto& [rows, cols, depth] :
       {std::array{1, 1, 1}, {7, 3, 2}, {25, 9, 5}, {13, 13, 140}, {50, 49, 33}}) {
    expect_product<T>(rows, cols, depth, Uplo::full, Trans::transpose);
    expect_product<T>(rows, cols, depth, Uplo::lower, Trans::transpose);
    expect_product<T>(rows, cols, depth, Uplo::full, Trans::none);
  }
}

TEST(Dense, GemmMatchesPlainLoops) {
  on_each_instruction_set([] {
    expect_products<float>();
    expect_products<double>();
    expect_products<std::complex<float>>();
    expect_products<std::complex<double>>();
  });
}

TEST(Dense, GemmSpansSeveralCacheBlocks) {
  expect_product<double>(200, 50, 260, Uplo::lower, Trans::transpose);
  expect_product<float>(530, 520, 32, Uplo::lower, Trans::transpose);
  expect_product<std::complex<double>>(100, 9, 130, Uplo::full, Trans::none);
}

template <Scalar T>
void expect_plain_columns(int rows, int cols, int first) {
  using W = detail::Wide<T>;
  const auto results = [&](const detail::ColumnKernels<T>& kernels) {
    const auto stride = detail::whole_lines<T>(rows);
    std::vector<T> values = random_vector<T>(stride * (cols + 1) + detail::kBlockPadding, rows);
    const std::vector<T> factors = random_vector<T>(detail::kStrip, 2);
    std::vector<W> x = random_vector<W>(detail::kStrip, 3);
    std::vector<W> y = random_vector<W>(rows + detail::kBlockPadding, 4);
    const Block<const T> strip{values.data() + 1, rows, cols, rows};
    kernels.subtract_dots(strip, y.data(), x.data());
    kernels.subtract_columns(strip, x.data(), y.data());
    y.resize(rows);
    y.insert(y.end(), x.begin(), x.end());
    y.push_back(kernels.largest(values.data(), first, rows));
    kernels.eliminate(values.data(), factors.back(), {values.data() + stride, rows, cols, stride},
                      factors.data(), first);
    for (int j = 0; j <= cols; ++j)
      y.insert(y.end(), &values[j * stride], &values[j * stride + rows]);
    return y;
  };
  EXPECT_LT(largest_difference(results(detail::column_kernels<T>()), results({})),
            detail::kIsSingle<T> ? 1e-4 : 1e-10)
      << rows << " x " << cols << " from " << first;
}

TEST(Dense, ColumnKernelsMatchPlainLoops) {
  on_each_instruction_set([] {
    for (int rows = 1; rows < 40; ++rows) {
      const int cols = 1 + rows % detail::kStrip;
      const int first = rows * 7 % 19 % (rows + 1);
      expect_plain_columns<float>(rows, cols, first);
      expect_plain_columns<double>(rows, cols, first);
      expect_plain_columns<std::complex<float>>(rows, cols, first);
      expect_plain_columns<std::complex<double>>(rows, cols, first);
    }
  });
}

}  // namespace
}  // namespace treadle::test
