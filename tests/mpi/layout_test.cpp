#include <gmock/gmock.h>

#include <numeric>

#include <unistd.h>

#include <treadle/mpi.hpp>

#include "dist/layout.hpp"
#include "mpi/own_lines.hpp"
#include "solve/systems.hpp"

namespace treadle::test {
namespace {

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

TEST(Layout, ASolverTakesEach) {
  const Csr<double> a = convection<double>(8, 1, 0.5).add(5, 5, 3).csr();
  const std::vector<double> ones(own_rank() == 0 ? a.rows() : 0, 1);
  std::vector<std::optional<Layout>> all(layouts().begin(), layouts().end());
  all.emplace_back();
  for (const std::optional<Layout> layout : all) {
    mpi::Csr<double> placed(MPI_COMM_WORLD, some_entries(a), {.layout = layout});
    EXPECT_EQ(placed.layout(), layout.value_or(placed.layout()));
    EXPECT_FALSE(placed.rows_sum_to_zero());
    const std::vector<double> b = placed.row_sums();
    const mpi::Distribution of_x = placed.x();
    std::vector<double> x(of_x.size());
    EXPECT_TRUE(mpi::Solver<double>(std::move(placed),
                                    by_residual({Method::gmres, Preconditioner::jacobi}, 1e-10))
                    .solve(b, x)
                    .converged);
    const Buffer<double> whole = of_x.gather<double>(x);
    EXPECT_LT(largest_difference({whole.begin(), whole.end()}, ones), 1e-8);
  }
}

TEST(Layout, BadEntriesAreRefusedOnEveryRank) {
  const bool is_last = own_rank() == rank_count() - 1;
  const auto refusal = [](int column, int values, const mpi::LayoutOptions& options) {
    return refusal_of([&] {
      mpi::Csr<double>(MPI_COMM_WORLD,
                       {3, 4, Buffer<int>(1, 0), Buffer<int>(1, column), Buffer<double>(values, 1)},
                       options);
    });
  };
  EXPECT_EQ(refusal(is_last ? 4 : 0, 1, {}),
            blame_of_last() + "entry 0 has the column index 4, but the matrix is 3 x 4");
  EXPECT_EQ(refusal(0, is_last ? 2 : 1, {}),
            blame_of_last() + "there are 2 values, but 1 row indices");
  EXPECT_THAT(refusal(0, 1, {.exchange = Exchange::ring}), testing::HasSubstr("held by columns"));
  EXPECT_THAT(refusal(0, 1, {.layout = Layout::graph}), testing::HasSubstr("square"));
}

TEST(Layout, RanksShareTheReadingOfAMarketFile) {
  const Csr<double> a = convection<double>(9, 1, 0.5).csr();
  int job = getpid();
  MPI_Bcast(&job, 1, MPI_INT, 0, MPI_COMM_WORLD);
  for (const std::string ending : {".mtx", ".npz"}) {
    const auto path =
        std::filesystem::temp_directory_path() / ("treadle-" + std::to_string(job) + ending);
    mpi::together(MPI_COMM_WORLD, [&] {
      if (own_rank() == 0) write_matrix(path, a);
    });
    auto entries = std::get<Triplets<double>>(mpi::load_matrix(MPI_COMM_WORLD, path).entries);
    EXPECT_EQ(entries.values.empty(), ending == ".npz" && own_rank() > 0);
    const mpi::Csr<double> placed(MPI_COMM_WORLD, std::move(entries));
    const Buffer<double> sums = placed.y().gather<double>(placed.row_sums());
    if (own_rank() > 0) continue;
    EXPECT_LT(largest_difference({sums.begin(), sums.end()},
                                 product(a, std::vector<double>(a.cols(), 1))),
              1e-13);
    std::filesystem::remove(path);
  }
}

TEST(Layout, AGridIsAsSquareAsTheRanksAllow) {
  for (const auto& [ranks, cols] : {std::pair(1, 1), {4, 2}, {6, 2}, {7, 1}, {36, 6}}) {
    const detail::Grid grid(Layout::grid, ranks);
    EXPECT_EQ(std::pair(grid.rows, grid.cols), std::pair(ranks / cols, cols));
  }
}

}  // namespace
}  // namespace treadle::test
