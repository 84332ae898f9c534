// What formats_test.cpp does not reach: complex values, partial symmetry, and the limits of a
// cluster.
#include "sparse/formats/clusters.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>

#include <treadle/sparse/matrix.hpp>

#include "sparse/formats/merge_csr.hpp"
#include "sparse/trial.hpp"

namespace treadle::test::clustered {
namespace {

using detail::rows_of;
using detail::Team;

Shape shuffled(Shape shape) {
  std::vector<std::int32_t> numbers(shape.rows);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, std::minstd_rand(1));
  for (auto* indices : {&shape.i, &shape.j}) {
    for (std::int32_t& index : *indices) index = numbers[index];
  }
  return shape;
}

/// `change(i, j, value)` gives each entry's new value.
template <class T, class Change>
Csr<T> changed(Csr<T> a, const Change& change) {
  for (std::int64_t i = 0; i < a.rows(); ++i) {
    for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) {
      a.values()[k] = change(i, a.columns()[k], a.values()[k]);
    }
  }
  return a;
}

template <class T>
double bytes_an_entry(const detail::Format<T>& format, const Csr<T>& a) {
  return static_cast<double>(format.bytes()) / static_cast<double>(a.nonzeros());
}

template <class T>
void expect_right(const detail::Format<T>& format, const Csr<T>& a) {
  EXPECT_TRUE(identical(format.to_csr(Team(3)), a));
  const auto x = centred_vector<T>(a.cols(), 1);
  const Trial<T> plain(a, x);
  plain.expect_right(format);
  plain.expect_same_bits_on_any_team(format);
  detail::Wide<T> dot{};
  const auto y = plain.run(format, 3, &dot);
  for (std::size_t i = 0; i < x.size(); ++i) dot -= detail::conjugate(x[i]) * y[i];
  EXPECT_LT(std::abs(dot), 1e4 * detail::kEpsilon<T>);
  for (const Order order : {Order::column_major, Order::row_major}) {
    Trial<T>(a, centred_vector<T>(15 * a.cols(), 1),
             {scalar_from<T>(2, 1), scalar_from<T>(-1, 3), Operation::plain, 15, order})
        .expect_right(format);
  }
}

template <class T>
void expect_pairs_of_either_kind() {
  const auto symmetric = filled<T>(shuffled(stencil(66, 66, 1)), Values::symmetric);
  const auto hermitian = changed(symmetric, [](auto i, auto j, T value) {
    if (i == j) return T(value.real());
    return i < j ? std::conj(value) : value;
  });
  for (const auto& a : {symmetric, hermitian}) {
    const auto format = make_clusters(rows_of(a), Team(3));
    expect_right(*format, a);
    EXPECT_LT(bytes_an_entry(*format, a), 0.65 * (2 + sizeof(T)) + 1.5);
  }
  expect_right(*detail::make_merge_csr(hermitian), hermitian);
}

TEST(Clusters, PairComplexSymmetricAndHermitianEntries) {
  expect_pairs_of_either_kind<std::complex<double>>();
  expect_pairs_of_either_kind<std::complex<float>>();
}

TEST(Clusters, KeepEachBitOfAMatrixThatIsSymmetricOnlyToRounding) {
  const auto symmetric = filled<double>(shuffled(stencil(150, 150, 1)), Values::symmetric);
  const auto rounded = [&](int period) {
    return changed(symmetric, [=](auto i, auto j, double value) {
      return i < j && (i + j) % period == 0 ? std::nextafter(value, 2) : value;
    });
  };
  const auto a = rounded(11);
  const auto format = make_clusters(rows_of(a), Team(3));
  expect_right(*format, a);
  EXPECT_LT(bytes_an_entry(*format, a), 8.5);

  const auto next = rounded(13);
  ASSERT_TRUE(format->update_values(rows_of(next), Team(3)));
  expect_right(*format, next);
  EXPECT_FALSE(format->update_values(rows_of(rounded(1)), Team(3))) << "no pair is left";
}

TEST(Clusters, HalveOnlyDiagonalsThatLoseNothing) {
  using Limits = std::numeric_limits<double>;
  const std::array diagonals{
      3 * Limits::denorm_min(), Limits::max(),       -0.0,
      Limits::infinity(),       Limits::quiet_NaN(), std::nextafter(Limits::min(), 1)};
  const auto a = changed(filled<double>(stencil(9, 9, 1), Values::symmetric),
                         [&](auto i, auto j, double value) {
                           return i == j ? diagonals[i % diagonals.size()] : value;
                         });
  EXPECT_TRUE(identical(make_clusters(rows_of(a), Team(1))->to_csr(Team(1)), a));
}

TEST(Clusters, HoldRowsThatReadAllTheColumnsThatTheyCanNumber) {
  const auto with_hubs = [](int length, int step) {
    Shape shape = stencil(70'000, 1, 1);
    for (int j = 0; j < length; ++j) {
      shape.add(5, j);
      shape.add(6, j * step + 4000);
    }
    return filled<double>(shape, Values::random);
  };
  const auto a = with_hubs(65'531, 1);
  ASSERT_TRUE(fits_clusters(rows_of(a), Team(1)));
  const auto format = make_clusters(rows_of(a), Team(3));
  EXPECT_TRUE(identical(format->to_csr(Team(3)), a));
  Trial<double>(a, centred_vector<double>(a.cols(), 1)).expect_right(*format);
  EXPECT_FALSE(fits_clusters(rows_of(with_hubs(65'535, 1)), Team(1)));
}

TEST(Clusters, AreChosenForALargeMeshInAnyNumberingUnlessProductsAreFew) {
  const auto a = filled<double>(shuffled(blocked(stencil(40, 40, 40), 2, 1, 1)), Values::symmetric);
  EXPECT_EQ(Matrix<double>(a).format(), "clusters");
  EXPECT_NE(Matrix<double>(a, {.expected_products = 20}).format(), "clusters");
}

}  // namespace
}  // namespace treadle::test::clustered
