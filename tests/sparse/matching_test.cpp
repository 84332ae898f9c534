#include "sparse/ordering/matching.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "sparse/random_matrices.hpp"

namespace treadle::test {
namespace {

// By duality, these properties prove that no other matching has a larger sum of exponents.
TEST(Matching, ScalesItsEntriesToOneAndNoOtherToTwo) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    const int size = static_cast<int>(1 + 5 * seed);
    Shape shape = band(size, size, 5, size, seed);
    for (int i = 0; i < size; ++i) shape.add(i, (i + seed) % size);
    Csr<double> a = filled<double>(shape, Values::random, seed);
    for (double& value : a.values()) value = std::pow(10, 30 * value);
    const detail::Matching found = detail::heaviest_matching(detail::rows_of(a));
    ASSERT_EQ(std::ssize(found.columns), size);
    std::vector<int> hits(size);
    for (int i = 0; i < size; ++i) {
      for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) {
        const int j = a.columns()[k];
        const double scaled =
            a.values()[k] * std::exp2(found.row_exponents[i] + found.column_exponents[j]);
        EXPECT_LT(scaled, 2);
        hits[j] += found.columns[i] == j && scaled >= 1 ? 1 : 0;
      }
    }
    EXPECT_EQ(std::ranges::count(hits, 1), size) << seed;
  }
}

TEST(Matching, TakesNoStoredZero) {
  const std::vector<std::int32_t> rows{0, 0, 0, 1, 1, 2};
  const std::vector<std::int32_t> columns{0, 1, 2, 0, 1, 0};
  const auto with = [&](double pivot) {
    const std::vector<double> values{1, 1, 1, 1, pivot, 1};
    return detail::heaviest_matching(
        detail::rows_of(Csr<double>::from_triplets(3, 3, rows, columns, values)));
  };
  EXPECT_TRUE(std::ranges::is_permutation(with(0).columns, std::vector{0, 1, 2}));
  EXPECT_EQ(with(0).columns[1], 0);
  EXPECT_EQ(with(1e-300).columns, (std::vector{2, 1, 0}));
}

}  // namespace
}  // namespace treadle::test
