// The dense kernels and the tiled factorisation, against plain loops.
#include <gmock/gmock.h>

#include <numeric>

#include "direct/dense/tiled_potrf.hpp"
#include "solve/systems.hpp"
#include "support/instruction_sets.hpp"
#include "support/threads.hpp"

namespace treadle::test {
namespace {

using detail::Block;
using detail::conjugate;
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
Dense<T> definite(int size) {
  Dense<T> a(size, size, size);
  for (int j = 0; j < size; ++j) a(j, j) = static_cast<detail::Real<T>>(4 * size);
  return a;
}

/// Rising places with some gaps.
std::vector<int> scattered(int count) {
  std::vector<int> places(count);
  for (int i = 0; i < count; ++i) places[i] = i + i / 11;
  return places;
}

template <Scalar T>
T entry_of(const detail::GemmOperands<T>& product, int i, int j) {
  T sum{};
  for (int p = 0; p < product.depth(); ++p) {
    sum += product.a(i, p) *
           (product.trans == Trans::adjoint ? conjugate(product.b(j, p)) : product.b(p, j));
  }
  return sum;
}

template <Scalar T>
void expect_product(int rows, int cols, int depth, Uplo uplo, Trans trans) {
  Dense<T> a(rows, depth, 1);
  Dense<T> b = trans == Trans::adjoint ? Dense<T>(cols, depth, 2) : Dense<T>(depth, cols, 2);
  const std::vector<int> places = scattered(std::max(rows, cols));
  for (const bool scatters : {false, true}) {
    const auto place = [&](int i) { return scatters ? places[i] : i; };
    Dense<T> c(places.back() + 1, place(cols - 1) + 1, 3);
    Dense<T> expected = c;
    const int* const given = scatters ? places.data() : nullptr;
    detail::gemm<T>({a.block(), b.block(), uplo, trans}, c.block(), {given, given});
    for (int j = 0; j < cols; ++j) {
      for (int i = 0; i < rows; ++i) {
        T& entry = expected(place(i), place(j));
        entry -= entry_of<T>({a.block(), b.block(), uplo, trans}, i, j);
        if (uplo == Uplo::lower && i < j) entry = c(place(i), place(j));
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
    expect_product<T>(rows, cols, depth, Uplo::full, Trans::adjoint);
    expect_product<T>(rows, cols, depth, Uplo::lower, Trans::adjoint);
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
  expect_product<double>(200, 50, 260, Uplo::lower, Trans::adjoint);
  expect_product<float>(530, 520, 32, Uplo::lower, Trans::adjoint);
  expect_product<std::complex<double>>(100, 9, 130, Uplo::full, Trans::none);
}

/// Compares L L' with the matrix in every `step`th column.
template <Scalar T>
void expect_factor(int size, int step) {
  Dense<T> a = definite<T>(size);
  Dense<T> l = a;
  tiled_potrf(l.block(), detail::Team());
  double error = 0;
  for (int j = size - 1; j >= 0; j -= step) {
    for (int i = j; i < size; ++i) {
      detail::Wide<T> rest = a(i, j);
      for (int p = 0; p <= j; ++p) rest -= l(i, p) * conjugate(l(j, p));
      error += std::norm(rest);
    }
  }
  EXPECT_LT(std::sqrt(error / size), 40 * size * detail::kEpsilon<T>) << size;
}

TEST(Dense, PotrfOfEverySmallSize) {
  on_each_instruction_set([] {
    for (int size = 1; size < 40; ++size) {
      expect_factor<double>(size, 1);
      expect_factor<float>(size, 1);
    }
    expect_factor<std::complex<double>>(37, 1);
  });
}

template <Scalar T>
void expect_tiled_factor(int size) {
  expect_factor<T>(size, 7);
  same_bits_on_any_team([&](int threads) {
    Dense<T> a = definite<T>(size);
    tiled_potrf(a.block(), detail::Team(threads));
    return a.values();
  });
}

TEST(Dense, TilesGiveTheSameBitsOnAnyTeam) {
  expect_tiled_factor<double>(301);
  expect_tiled_factor<std::complex<float>>(200);
}

TEST(Dense, TilesOfTheBlasGiveTheSameBitsOnAnyTeam) {
  constexpr int kSize = 4 * 144;
  const detail::Tiling tiling(1.73e9);  // as for a far larger matrix
  ASSERT_EQ(tiling.side(), 144);
  const std::vector<double> diagonal(kSize, 4 * kSize);
  same_bits_on_any_team([&](int threads) {
    Dense<double> a = definite<double>(kSize);
    detail::TaskGraph tasks;
    detail::add_potrf_tasks<double>(tasks, a.block(), {diagonal.data()}, {kSize, kSize, tiling},
                                    tiling);
    tasks.run(detail::Team(threads));
    return a.values();
  });
}

template <Scalar T>
void expect_blas_product(Uplo uplo) {
  Dense<T> a(20, 9, 1);
  Dense<T> b = uplo == Uplo::lower ? a : Dense<T>(20, 9, 2);
  Dense<T> own = definite<T>(20);
  Dense<T> by_blas = own;
  detail::gemm<T>({a.block(), b.block(), uplo}, own.block());
  detail::blas_gemm<T>({a.block(), b.block(), uplo}, by_blas.block());
  for (int j = 0; j < 20; ++j) {
    for (int i = j; i < 20; ++i) {
      EXPECT_LT(std::abs(own(i, j) - by_blas(i, j)), 1000 * detail::kEpsilon<T>);
    }
  }
}

TEST(Dense, TheBlasAgreesWithTheOwnKernel) {
  for (const Uplo uplo : {Uplo::full, Uplo::lower}) {
    expect_blas_product<float>(uplo);
    expect_blas_product<double>(uplo);
    expect_blas_product<std::complex<float>>(uplo);
    expect_blas_product<std::complex<double>>(uplo);
  }
}

TEST(Dense, NamesTheFirstBadPivotOnAnyTeam) {
  for (const int threads : kThreadCounts) {
    Dense<double> a = definite<double>(250);
    a(130, 130) = a(240, 240) = 0.01;
    on_threads(threads, [&] {
      EXPECT_THAT(
          [&] { tiled_potrf(a.block(), detail::Team(threads)); },
          testing::Throws<detail::BadPivot>(testing::Field(&detail::BadPivot::column, 130)));
    });
  }
}

}  // namespace
}  // namespace treadle::test
