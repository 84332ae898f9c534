#include <gmock/gmock.h>

#include <map>

#include <treadle/core/error.hpp>
#include <treadle/sparse/operations.hpp>

#include "sparse/csr/symmetry.hpp"
#include "sparse/random_matrices.hpp"
#include "sparse/reference.hpp"
#include "support/threads.hpp"

namespace treadle::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Narrow = std::vector<std::int32_t>;
using Broad = std::vector<std::int64_t>;
using Doubles = std::vector<double>;

TEST(Csr, SumsRepeatedTripletsInTheOrderGivenAtAnyThreadCount) {
  const Shape shape = power_law(500, 700, 60'000, 1);
  const auto values = centred_vector<double>(std::ssize(shape.i), 1);
  std::map<std::pair<int, int>, double> sums;
  for (std::size_t k = 0; k < values.size(); ++k) sums[{shape.i[k], shape.j[k]}] += values[k];
  for (const int threads : kThreadCounts) {
    Csr<double> a;
    on_threads(threads,
               [&] { a = Csr<double>::from_triplets(500, 700, shape.i, shape.j, values); });
    std::vector<std::pair<const std::pair<int, int>, double>> entries;
    for (int i = 0; i < a.rows(); ++i) {
      for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) {
        entries.emplace_back(std::pair(i, a.columns()[k]), a.values()[k]);
      }
    }
    EXPECT_TRUE(std::ranges::equal(entries, sums));
  }
}

TEST(Csr, SortsAndSumsCompressedRowsAndKeepsExplicitZeros) {
  const Csr a(
      CsrView<double>{3, 4, Narrow{0, 3, 3, 5}, Broad{2, 0, 2, 3, 1}, Doubles{1, 2, -1, 4, 0}});
  EXPECT_THAT(a.offsets(), ElementsAre(0, 2, 2, 4));
  EXPECT_THAT(a.columns(), ElementsAre(0, 2, 1, 3));
  EXPECT_THAT(a.values(), ElementsAre(2, 0, 0, 4));
}

TEST(Csr, ReadsCompressedColumns) {
  const auto a =
      Csr<double>::from_csc(2, 3, Broad{0, 1, 4, 4}, Narrow{1, 1, 0, 1}, Doubles{5, 6, 7, 8});
  EXPECT_EQ(a.cols(), 3);
  EXPECT_THAT(a.offsets(), ElementsAre(0, 1, 3));
  EXPECT_THAT(a.columns(), ElementsAre(1, 0, 1));
  EXPECT_THAT(a.values(), ElementsAre(7, 5, 14));
}

TEST(Csr, NamesWhatIsWrongWithItsArrays) {
  const Doubles values{1, 2};
  const auto refuses = [&](std::int64_t cols, const Broad& offsets, const Broad& columns,
                           const char* cause) {
    const CsrView<double> view{2, cols, offsets, columns, values};
    EXPECT_THAT([&] { return Csr(view); }, ThrowsMessage<Error>(HasSubstr(cause)));
    EXPECT_THAT([&] { return Matrix(view); }, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  refuses(2, {0, 2}, {0, 1}, "2 rows need 3 offsets");
  refuses(2, {1, 2, 3}, {0, 1}, "must run from 0");
  refuses(2, {0, 9, 2}, {0, 1}, "fall from 9 to 2");
  refuses(2, {0, 1, 2}, {0}, "1 column indices for 2 values");
  refuses(2, {0, 1, 2}, {0, 2}, "entry 1 has column index 2");
  refuses(2, {0, 1, 2}, {-1, 0}, "entry 0 has column index -1");
  refuses(2, {0, 1, 2}, {0, std::int64_t{1} << 32}, "column index 4294967296");
  refuses(-2, {0, 1, 2}, {0, 1}, "cannot have -2 columns");
  refuses(3'000'000'000, {0, 1, 2}, {0, 1}, "32-bit index limit");
  EXPECT_THAT([&] { Csr<double>::from_triplets(2, 2, Narrow{0, 2}, Narrow{0, 0}, values); },
              ThrowsMessage<Error>(HasSubstr("entry 1 has row index 2")));
}

TEST(Csr, TakesIndicesOfAnyIntegerTypeOf32Or64Bits) {
  const std::vector<double> values{5, 7};
  const auto a = Csr<double>::from_triplets(2, 3, std::vector<std::size_t>{1, 0},
                                            std::vector<unsigned>{2, 1}, values);
  const Csr<double> b({2, 3, std::vector<long long>{0, 1, 2}, a.columns(), a.values()});
  EXPECT_TRUE(std::ranges::equal(b.columns(), std::vector{1, 2}));
  EXPECT_TRUE(std::ranges::equal(b.values(), std::vector{7, 5}));
}

TEST(Transpose, SwapsTheIndices) {
  const Shape shape = power_law(900, 700, 40'000, 2);
  const auto a = filled<double>(shape, Values::symmetric);
  const auto expected =
      filled<double>({shape.cols, shape.rows, shape.j, shape.i}, Values::symmetric);
  for (const int threads : kThreadCounts) {
    on_threads(threads, [&] { EXPECT_TRUE(identical(transpose(a), expected)); });
  }
}

using detail::Mirror;

template <Scalar T>
bool mirrors(const Csr<T>& a, Mirror mirror) {
  return !find_asymmetry(detail::rows_of(a), mirror, detail::Team(2));
}

TEST(Symmetry, FindsAnyOneChangedEntry) {
  const auto a = filled<double>(mirrored(band(60, 60, 6, 20, 1)), Values::symmetric);
  EXPECT_TRUE(mirrors(a, Mirror::stored));
  for (std::int64_t i = 0; i < a.rows(); ++i) {
    for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) {
      auto changed = a;
      changed.values()[k] = std::nextafter(a.values()[k], 2);
      EXPECT_EQ(mirrors(changed, Mirror::stored), a.columns()[k] == i);
      EXPECT_TRUE(mirrors(changed, Mirror::conjugate_to_rounding));
    }
  }
}

TEST(Symmetry, CountsAnAbsentEntryAsZeroExceptForStorage) {
  for (const Narrow& rows : {Narrow{0}, Narrow{1}}) {
    const Narrow columns{1 - rows[0]};
    const auto zero = Csr<double>::from_triplets(2, 2, rows, columns, Doubles{0});
    EXPECT_FALSE(mirrors(zero, Mirror::stored));
    EXPECT_TRUE(mirrors(zero, Mirror::equal));
    EXPECT_FALSE(
        mirrors(Csr<double>::from_triplets(2, 2, rows, columns, Doubles{1}), Mirror::equal));
  }
}

TEST(Symmetry, FindsALoneEntryAboveTheDiagonalInAnyRow) {
  constexpr int kSize = 1000;
  for (int row = 0; row + 1 < kSize; row += 51) {
    // The stored zero below the diagonal must not be taken for its mirror image.
    const auto a = Csr<double>::from_triplets(kSize, kSize, Narrow{row, kSize - 1},
                                              Narrow{kSize - 1, row + 1}, Doubles{1, 0});
    const auto found = find_asymmetry(detail::rows_of(a), Mirror::equal, detail::Team(2));
    EXPECT_EQ(found.value_or(detail::Position{-1, -1}).row, row);
  }
}

TEST(Symmetry, TellsHermitianFromSymmetric) {
  using Complex = std::complex<double>;
  const auto make = [](const std::vector<Complex>& values) {
    return Csr<Complex>::from_triplets(2, 2, Narrow{0, 0, 1}, Narrow{0, 1, 0}, values);
  };
  using enum SymmetryTest;
  EXPECT_TRUE(has_symmetry(make({1, {2, 3}, {2, -3}}), hermitian));
  EXPECT_FALSE(has_symmetry(make({1, {2, 3}, {2, -3}}), symmetric));
  EXPECT_TRUE(has_symmetry(make({1, {2, 3}, {2, 3}}), symmetric));
  EXPECT_FALSE(has_symmetry(make({1, {2, 3}, {2, 3}}), hermitian));
  EXPECT_FALSE(has_symmetry(make({{1, 1}, 2, 2}), hermitian));
  EXPECT_FALSE(has_symmetry(make({1, {2, NAN}, 2}), hermitian));
  EXPECT_FALSE(has_symmetry(make({1, 2, 2 + 1e-15}), hermitian));
  EXPECT_TRUE(has_symmetry(make({1, 2, 2 + 1e-15}), hermitian_to_rounding));
  EXPECT_FALSE(has_symmetry(make({1, 2, 2 + 1e-12}), hermitian_to_rounding));
  EXPECT_FALSE(
      has_symmetry(Csr<double>::from_triplets(1, 2, Narrow{0}, Narrow{0}, Doubles{1}), symmetric));
}

TEST(RowSums, AreZeroOnlyUpToRounding) {
  const auto make = [](double last) {
    return Csr<double>::from_triplets(2, 3, Narrow{0, 0, 0}, Narrow{0, 1, 2},
                                      Doubles{0.1, 0.2, last});
  };
  EXPECT_THAT(row_sums(make(-0.3)), ElementsAre(0.1 + 0.2 - 0.3, 0));
  EXPECT_TRUE(rows_sum_to_zero(make(-0.3)));
  EXPECT_FALSE(rows_sum_to_zero(make(-0.3 + 1e-14)));
}

}  // namespace
}  // namespace treadle::test
