#include <gmock/gmock.h>

#include <numeric>

#include <treadle/mpi.hpp>

#include "dist/layout.hpp"
#include "mpi/world.hpp"
#include "solve/systems.hpp"

namespace treadle::test {
namespace {

/// An uneven share of the entries.
template <Scalar T>
Triplets<T> some_entries(const Csr<T>& a) {
  const mpi::Segment own = uneven_share(a.nonzeros());
  Triplets<T> entries{a.rows(), a.cols(), Buffer<int>(own.size()), Buffer<int>(own.size()),
                      Buffer<T>(own.size())};
  for (auto k = own.begin; k < own.end; ++k) {
    entries.row_indices[k - own.begin] =
        static_cast<int>(std::ranges::upper_bound(a.offsets(), k) - a.offsets().begin() - 1);
    entries.column_indices[k - own.begin] = a.columns()[k];
    entries.values[k - own.begin] = a.values()[k];
  }
  return entries;
}

/// Returns the most entries of a rank over the mean.
template <Scalar T>
double expect_placed_product(const Csr<T>& a, Layout layout,
                             Exchange exchange = Exchange::neighbours) {
  SCOPED_TRACE(std::string(name(layout)) + " " + std::string(treadle::name(exchange)));
  mpi::Csr<T> placed(MPI_COMM_WORLD, some_entries(a), {.layout = layout, .exchange = exchange});
  const std::vector<std::int64_t> each = placed.nonzeros_by_rank();
  EXPECT_EQ(std::reduce(each.begin(), each.end()), a.nonzeros());
  const mpi::Distribution of_x = placed.x();
  const mpi::Distribution of_y = placed.y();
  const std::vector<T> x = random_vector<T>(a.cols(), 3);
  const Buffer<T> own_x = of_x.scatter<T>(x);
  for (std::int64_t i = 0; i < of_x.size(); ++i) EXPECT_EQ(own_x[i], x[of_x.index(i)]);
  Buffer<T> y(of_y.size(), T(NAN));
  mpi::Matrix<T>(std::move(placed)).multiply(own_x, y);
  y = of_y.gather<T>(y);
  EXPECT_EQ(y.size(), own_rank() == 0 ? a.rows() : 0);
  EXPECT_LT(largest_difference({y.begin(), y.end()}, product(a, x)), 1e-12);
  return static_cast<double>(std::ranges::max(each) * rank_count()) / a.nonzeros();
}

template <Scalar T>
void expect_every_layout(const Csr<T>& a) {
  using enum Layout;
  for (const Layout layout :
       {rows, columns, cyclic_rows, cyclic_columns, grid, cyclic_grid, graph}) {
    if (layout != graph || a.rows() == a.cols()) expect_placed_product(a, layout);
  }
  for (int exchange = 1; exchange <= static_cast<int>(Exchange::allreduce); ++exchange) {
    for (const Layout layout : {columns, cyclic_columns}) {
      expect_placed_product(a, layout, static_cast<Exchange>(exchange));
    }
  }
}

TEST(Layout, EachGivesTheSerialProduct) {
  expect_every_layout(convection<double>(14, 1, 0.5).csr());
  expect_every_layout(rectangular<std::complex<double>>(30, 30).csr());
  expect_every_layout(rectangular<double>(50, 23).csr());
  expect_every_layout(rectangular<double>(2, 3).csr());
  expect_every_layout(rectangular<double>(1, 1).csr());
  expect_every_layout(Entries<double>(0, 0).csr());
}

TEST(Layout, BlocksAreBalancedByEntries) {
  Entries<double> triangle(150);
  for (int i = 0; i < 150; ++i) {
    for (int j = 0; j <= i; ++j) triangle.add(i, j, 1);
  }
  EXPECT_LT(expect_placed_product(triangle.csr(), Layout::rows), 1.1);
  EXPECT_LT(expect_placed_product(triangle.csr(), Layout::columns), 1.1);
  Entries<double> full(42);
  for (int k = 0; k < 42 * 42; ++k) full.add(k / 42, k % 42, 1);
  EXPECT_LT(expect_placed_product(full.csr(), Layout::graph), 1.1);
  EXPECT_LT(expect_placed_product(diffusion<double>(30, 1).csr(), Layout::graph), 1.1);
}

TEST(Layout, AGridIsAsSquareAsTheRanksAllow) {
  for (const auto& [ranks, cols] : {std::pair(1, 1), {4, 2}, {6, 2}, {7, 1}, {36, 6}}) {
    const detail::Grid grid(Layout::grid, ranks);
    EXPECT_EQ(std::pair(grid.rows, grid.cols), std::pair(ranks / cols, cols));
  }
}

}  // namespace
}  // namespace treadle::test
