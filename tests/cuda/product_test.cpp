#include <gmock/gmock.h>

#include <cmath>
#include <future>
#include <random>

#include <treadle/cuda.hpp>

#include "cuda/device.hpp"
#include "cuda/formats/format.hpp"
#include "cuda/formats/merge_path.hpp"
#include "cuda/formats/sell_layout.hpp"
#include "sparse/random_matrices.hpp"
#include "sparse/reference.hpp"

namespace treadle::test::products {
namespace {

using namespace detail::gpu;
using detail::rows_of;
using detail::Team;
using testing::HasSubstr;

/// `rows` of which only those in `full` have entries, in every column.
Shape full_rows(int rows, int cols, const std::vector<int>& full) {
  Shape shape{rows, cols};
  for (const int row : full) {
    for (int column = 0; column < cols; ++column) shape.add(row, column);
  }
  return shape;
}

class DeviceProduct : public OnDevice {
 protected:
  template <class T>
  std::vector<T> product(const Format<T>& a, const std::vector<T>& x, const std::vector<T>& y,
                         T alpha = 1, T beta = 0) {
    const DeviceArray<T> in(x);
    const DeviceArray<T> out(y);
    a.multiply({in.data(), out.data(), alpha, beta}, stream);
    return fetched(out);
  }

  /// In both formats, whether they suit it or not.
  template <class T>
  void check(const Csr<T>& a) {
    for (const auto make : {make_sell<T>, make_merge_csr<T>}) {
      const AnyFormat<T> format = make(rows_of(a), Team());
      SCOPED_TRACE(testing::Message() << format->name() << ", " << a.rows() << " x " << a.cols());
      std::vector<T> x = centred_vector<T>(a.cols(), 1);
      const std::vector<T> old_y = centred_vector<T>(a.rows(), 2);
      const std::vector<T> y = product<T>(*format, x, old_y, 3, -2);
      EXPECT_TRUE(Reference<T>(a, x, old_y, {.alpha = 3, .beta = -2}).matches(y));
      EXPECT_TRUE(same_bits(product<T>(*format, x, old_y, 3, -2), y));

      for (std::size_t j = 0; j < x.size(); j += 101) x[j] = INFINITY;
      const std::vector<T> unread(a.rows(), NAN);
      EXPECT_TRUE(Reference<T>(a, x, unread).matches(product(*format, x, unread)));
    }
  }

  const int scale = sized(1, 40);
};

TEST_F(DeviceProduct, Stencils) {
  for (const Values values : {Values::random, Values::few, Values::by_diagonal}) {
    check(filled<double>(stencil(37, 5, 4 * scale), values));
  }
  check(filled<float>(stencil(3, 9, 11 * scale), Values::by_diagonal));
}

TEST_F(DeviceProduct, BandsAndBlocks) {
  check(filled<double>(band(700 * scale, 650 * scale, 9, 40, 1), Values::random));
  check(filled<float>(blocked(band(99 * scale, 99 * scale, 5, 20, 2), 3, 1, 3), Values::few));
  check(
      filled<double>(joined(stencil(40, 7, 1), band(600, 200'000, 4, 200'000, 4)), Values::random));
}

TEST_F(DeviceProduct, TheUnknownsOfAPointShareAColumnIndex) {
  for (const int unknowns : {2, 3, 4}) {
    for (const int reach : {300, 50'000}) {  // near and far
      const Csr<double> a =
          filled<double>(blocked(band(120, reach, 6, reach, 1), unknowns, 1, 2), Values::random);
      check(a);
      const SellLayout<double> layout = lay_out_sell(rows_of(a), Team());
      EXPECT_EQ((layout.near_columns.size() + layout.far_columns.size()) * (unknowns == 3 ? 3 : 2),
                layout.values.size());
    }
  }
}

TEST_F(DeviceProduct, SkewedRows) {
  check(filled<double>(power_law(1500 * scale, 900, 5000 * scale, 1), Values::random));
  check(filled<float>(power_law(500, 3000, 4000, 2), Values::uniform));
  check(filled<float>(power_law(500, 3000, 4000, 2), Values::random));
  check(filled<double>(full_rows(2 * kTileSteps + 50, 3 * kTileSteps, {0, 1, 2 * kTileSteps}),
                       Values::random));
}

TEST_F(DeviceProduct, RowsThatEndAtTheEdgeOfATile) {
  for (const int length : {kTileSteps - 2, kTileSteps - 1, kTileSteps}) {
    check(filled<double>(full_rows(3, length, {0, 1, 2}), Values::random));
  }
}

TEST_F(DeviceProduct, ColumnsAtTheReachOfSixteenBits) {
  for (const int reach : {kNoNearColumn - 1, int{kNoNearColumn}}) {
    Shape shape{2, reach + 6};
    shape.add(0, 5);
    shape.add(1, 5 + reach);
    check(filled<double>(shape, Values::random));
  }
}

TEST_F(DeviceProduct, NoEntries) {
  for (const Shape& shape : {Shape{0, 0}, Shape{0, 3}, Shape{3, 0}, Shape{300, 2}}) {
    check(filled<double>(shape, Values::random));
  }
}

TEST_F(DeviceProduct, AnInfiniteValueStaysInItsRows) {
  Csr<double> a = filled<double>(stencil(40, 8, 1), Values::by_diagonal);
  std::ranges::replace(a.values(), double{a.values()[1]}, HUGE_VAL);
  const std::vector<double> x(a.cols(), 1);
  EXPECT_TRUE(Reference<double>(a, x, x).matches(product(*make_sell(rows_of(a), Team()), x, x)));
}

TEST_F(DeviceProduct, MatrixChoosesByTheRows) {
  const auto bytes_an_entry = [](const cuda::Matrix<double>& a) {
    return static_cast<double>(a.bytes()) / static_cast<double>(a.nonzeros());
  };
  const cuda::Matrix<double> grid(filled<double>(stencil(32, 16, 8), Values::by_diagonal));
  EXPECT_EQ(grid.format(), "warp-slices");
  EXPECT_THAT(grid.explain(), HasSubstr("100% of the entries are stored by diagonal"));
  EXPECT_LT(bytes_an_entry(grid), 1);

  const cuda::Matrix<double> mesh(filled<double>(band(5000, 5000, 20, 900, 1), Values::few).view());
  EXPECT_EQ(mesh.format(), "warp-slices-coded");
  EXPECT_LT(bytes_an_entry(mesh), 4);

  const cuda::Matrix<double> graph(
      filled<double>(power_law(5000, 5000, 30'000, 1), Values::random));
  EXPECT_EQ(graph.format(), "merge-path");
}

TEST_F(DeviceProduct, MatrixMultipliesAndChecksItsVectors) {
  const Csr<double> csr = filled<double>(band(300, 200, 5, 100, 1), Values::random);
  const cuda::Matrix<double> a(csr);
  const auto host_x = centred_vector<double>(200, 1);
  const auto old_y = centred_vector<double>(300, 2);
  const DeviceArray<double> x(host_x);
  const DeviceArray<double> y(old_y);
  EXPECT_THROW(a.multiply(stream, y.span(), x.span()), Error);
  EXPECT_THROW(a.multiply(stream, y.span().first(200), y.span()), Error);
  std::async(std::launch::async,
             [&] {  // on a thread that is new to CUDA
               a.multiply(stream, x.span(), y.span(), {.alpha = 2, .beta = 1});
             })
      .get();
  EXPECT_TRUE(Reference<double>(csr, host_x, old_y, {.alpha = 2, .beta = 1}).matches(fetched(y)));
}

TEST(MergePath, TheSearchFollowsThePath) {
  std::minstd_rand random(1);
  std::vector<int> ends(200);
  for (int row = 0, end = 0; row < 200; ++row)
    ends[row] = end += random() % 3 == 0 ? random() % 9 : 0;
  for (int row = 0, entry = 0; row < 200; ++(ends[row] == entry ? row : entry)) {
    ASSERT_EQ(merge_path_search(row + entry, ends.data(), 200), row);
  }
  EXPECT_EQ(merge_path_search(ends.back() + 205, ends.data(), 200), 200);
}

}  // namespace
}  // namespace treadle::test::products
