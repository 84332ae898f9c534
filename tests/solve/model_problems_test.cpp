#include <treadle/sparse/model_problems.hpp>

#include <gmock/gmock.h>

#include <numbers>

#include <treadle/core/error.hpp>
#include <treadle/sparse/operations.hpp>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

using testing::ElementsAre;

TEST(Poisson, TwoByTwoGrid) {
  const Csr<double> a = poisson(2, 2);
  EXPECT_THAT(a.offsets(), ElementsAre(0, 3, 6, 9, 12));
  EXPECT_THAT(a.columns(), ElementsAre(0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 3));
  EXPECT_THAT(a.values(), ElementsAre(4, -1, -1, -1, 4, -1, -1, 4, -1, -1, -1, 4));
  EXPECT_THAT(row_sums(a), ElementsAre(2, 2, 2, 2));
}

TEST(Poisson, HasTheKnownLowestMode) {
  for (const auto& [dimensions, side] : {std::pair{1, 9}, {2, 1}, {3, 1}, {2, 150}, {3, 29}}) {
    const Csr<double> a = poisson(dimensions, side, {.threads = 3});
    const double angle = std::numbers::pi / (side + 1);
    std::vector<double> mode(a.rows(), 1);
    std::vector<double> expected(a.rows());
    for (int i = 0; i < a.rows(); ++i) {
      for (int axis = 0, rest = i; axis < dimensions; ++axis, rest /= side) {
        mode[i] *= std::sin(angle * (rest % side + 1));
      }
      expected[i] = 2 * dimensions * (1 - std::cos(angle)) * mode[i];
    }
    EXPECT_EQ(a.offsets().back(), a.nonzeros());
    EXPECT_LT(largest_difference(product(a, mode), expected), 1e-14);
  }
}

TEST(Poisson, RefusesImpossibleGrids) {
  EXPECT_THROW(poisson(0, 2), Error);
  EXPECT_THROW(poisson(4, 2), Error);
  EXPECT_THROW(poisson(2, 0), Error);
  EXPECT_THROW(poisson(2, 46341), Error);
  EXPECT_THROW(poisson(3, 1291), Error);
  EXPECT_THROW(poisson(3, INT64_MAX), Error);
}

}  // namespace
}  // namespace treadle::test
