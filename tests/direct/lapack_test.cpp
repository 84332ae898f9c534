// Factorization against dense LAPACK, on seeded random matrices.
#include <gmock/gmock.h>

#include <treadle/direct/factorization.hpp>

#include "direct/awkward.hpp"
#include "support/instruction_sets.hpp"

using Complex = std::complex<double>;

// NOLINTBEGIN(*-identifier-naming)
extern "C" {
void zgetrf_(const int* m, const int* n, Complex* a, const int* lda, int* pivots, int* info);
void zgetri_(const int* n, Complex* a, const int* lda, const int* pivots, Complex* work,
             const int* length, int* info);
void zheev_(const char* job, const char* uplo, const int* n, Complex* a, const int* lda,
            double* values, Complex* work, const int* length, double* more_work, int* info,
            std::size_t, std::size_t);
}
// NOLINTEND(*-identifier-naming)

namespace treadle::test {
namespace {

class ByLapack {
 public:
  template <Scalar T>
  explicit ByLapack(const Csr<T>& a)
      : size_(static_cast<int>(a.rows())), matrix_(a.rows() * a.rows()) {
    for (int i = 0; i < size_; ++i) {
      for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k)
        matrix_[a.columns()[k] * size_ + i] = a.values()[k];
    }
    std::vector<int> pivots(size_);
    inverse_ = matrix_;
    zgetrf_(&size_, &size_, inverse_.data(), &size_, pivots.data(), &info_);
    for (int i = 0; i < size_; ++i)
      logarithm += std::log(pivots[i] == i + 1 ? inverse(i, i) : -inverse(i, i));
    zgetri_(&size_, inverse_.data(), &size_, pivots.data(), work_.data(), &length_, &info_);
    for (const Complex value : inverse_)
      largest = std::max(largest, info_ == 0 ? std::abs(value) : HUGE_VAL);
  }

  Complex inverse(int i, int j, Operation operation = Operation::plain) const {
    if (operation == Operation::plain) return inverse_[j * size_ + i];
    return operation == Operation::adjoint ? std::conj(inverse(j, i)) : inverse(j, i);
  }

  Inertia inertia() {
    std::vector<double> values(size_);
    std::vector<double> more_work(3 * values.size());
    zheev_("N", "L", &size_, matrix_.data(), &size_, values.data(), work_.data(), &length_,
           more_work.data(), &info_, 1, 1);
    Inertia counts;
    for (const double value : values) {
      ++(std::abs(value) < 1e-11 ? counts.zero
                                 : *(value > 0 ? &counts.positive : &counts.negative));
    }
    return counts;
  }

  Complex logarithm;   // of the determinant
  double largest = 0;  // in the inverse

 private:
  int size_;
  int info_ = 0;
  std::vector<Complex> matrix_;
  std::vector<Complex> inverse_;
  int length_ = 64 * size_;
  std::vector<Complex> work_ = std::vector<Complex>(length_);
};

template <Scalar T>
void expect_solves(const Factorization<T>& factors, const ByLapack& dense, int size, int vectors) {
  const std::vector<T> b = random_vector<T>(std::int64_t{size} * vectors, 5);
  for (const Operation operation : {Operation::plain, Operation::transpose, Operation::adjoint}) {
    std::vector<T> x(b.size(), T(NAN));
    factors.solve(b, x, {operation, vectors});
    std::vector<Complex> expected(b.size());
    for (int k = 0; k < size * vectors; ++k) {
      for (int j = 0; j < size; ++j)
        expected[k] += dense.inverse(k % size, j, operation) * Complex(b[k / size * size + j]);
    }
    EXPECT_LT(
        largest_difference<Complex>({x.begin(), x.end()}, expected),
        detail::kDefaultError<T> * largest_difference(expected, std::vector<Complex>(b.size())));
  }
}

template <Scalar T>
void expect_regular(const Factorization<T>& factors, const ByLapack& dense, int size, int vectors) {
  ASSERT_FALSE(factors.singular_row());
  expect_solves(factors, dense, size, vectors);
  const double tolerance = detail::kIsSingle<T> ? 1e-6 : 1e-8;
  const auto [sign, log_abs] = factors.log_determinant();
  EXPECT_NEAR(log_abs, dense.logarithm.real(), 1e-8);
  EXPECT_LT(std::abs(Complex(sign) - std::polar(1.0, dense.logarithm.imag())), tolerance);
  const std::vector<T> diagonal = factors.inverse_diagonal();
  for (int i = 0; i < size; ++i)
    ASSERT_LT(std::abs(Complex(diagonal[i]) - dense.inverse(i, i)), tolerance * dense.largest);
}

template <Scalar T>
void expect_singular(const Factorization<T>& factors, int size) {
  const std::int64_t row = factors.singular_row().value_or(-1);
  EXPECT_TRUE((0 <= row && row < 3) || row >= size - 3) << row;
  EXPECT_EQ(factors.log_determinant().sign, T{});
  std::vector<T> x(size, 1);
  EXPECT_THAT([&] { factors.solve(x, x); },
              testing::Throws<SingularMatrix>(testing::Property(&SingularMatrix::row, row)));
}

/// Returns false if the matrix is by chance too close to a singular one to judge by.
template <Scalar T>
bool compares(Recipe recipe) {
  if (recipe.awkwardness == Awkwardness::shuffled) recipe.mirroring = Mirroring::none;
  SCOPED_TRACE(testing::Message() << "seed " << recipe.seed << ", size " << recipe.size);
  const Csr<T> a = AwkwardMatrix<T>(recipe).csr();
  const Factorization<T> factors(a);
  EXPECT_EQ(factors.kind() == FactorKind::lu, recipe.mirroring == Mirroring::none);
  ByLapack dense(a);
  if (recipe.awkwardness == Awkwardness::dependent_rows) {
    expect_singular(factors, recipe.size);
  } else if (dense.largest < 1e3) {
    expect_regular(factors, dense, recipe.size, recipe.seed % 5 == 0 ? 3 : 1);
  } else {
    return false;
  }
  if (recipe.mirroring == Mirroring::hermitian ||
      (recipe.mirroring == Mirroring::symmetric && !detail::kIsComplex<T>)) {
    const Inertia found = factors.inertia();
    const Inertia expected = dense.inertia();
    EXPECT_EQ(std::tie(found.positive, found.negative, found.zero),
              std::tie(expected.positive, expected.negative, expected.zero));
  }
  return true;
}

/// Each 24 seeds cover every awkwardness with every symmetry.
template <Scalar T>
void expect_agreement(unsigned first, unsigned count, int most_rows) {
  unsigned compared = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    std::mt19937 random(seed);
    const int size = 12 + static_cast<int>(random() % most_rows);
    compared +=
        compares<T>({size, 1 + static_cast<int>(random() % 4), static_cast<Mirroring>(seed % 3),
                     static_cast<Awkwardness>(seed % 8), seed})
            ? 1
            : 0;
  }
  EXPECT_GT(compared, count * 3 / 4);
}

TEST(AgainstLapack, Double) {
  expect_agreement<double>(0, 96, 110);
}

TEST(AgainstLapack, Float) {
  expect_agreement<float>(100, 48, 80);
}

TEST(AgainstLapack, ComplexDouble) {
  expect_agreement<std::complex<double>>(200, 48, 100);
}

TEST(AgainstLapack, WhereANullColumnMeetsAnIndependentRow) {
  expect_agreement<std::complex<double>>(551, 1, 100);
}

TEST(AgainstLapack, ComplexFloat) {
  expect_agreement<std::complex<float>>(300, 24, 80);
}

TEST(AgainstLapack, OnEveryInstructionSet) {
  on_each_instruction_set([] {
    EXPECT_TRUE(compares<double>({90, 4, Mirroring::hermitian, Awkwardness::tiny_diagonal, 5}));
    EXPECT_TRUE(compares<Complex>({90, 4, Mirroring::none, Awkwardness::saddle_point, 5}));
  });
}

TEST(AgainstLapack, FrontsOfSeveralTiles) {
  EXPECT_TRUE(compares<double>({420, 8, Mirroring::hermitian, Awkwardness::zero_diagonal, 1}));
  EXPECT_TRUE(compares<double>({420, 8, Mirroring::none, Awkwardness::tiny_diagonal, 2}));
}

}  // namespace
}  // namespace treadle::test
