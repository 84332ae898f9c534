// The algebra of the distributed matrix, against that of the whole.
#include <gtest/gtest.h>

#include <treadle/sparse/model_problems.hpp>
#include <treadle/sparse/operations.hpp>

#include "dist/algebra.hpp"
#include "dist/host_matrix.hpp"
#include "dist/numbering.hpp"
#include "dist/overlap.hpp"
#include "dist/redistribute.hpp"
#include "dist/repartition.hpp"
#include "mpi/held_matrix.hpp"
#include "mpi/own_lines.hpp"
#include "solve/plain_algebra.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/symmetry.hpp"

namespace treadle::test {
namespace {

namespace dist {

using namespace detail;
using C = std::complex<double>;

/// With rows and columns dealt out unevenly, so that some ranks have none.
template <Scalar T>
DistCsr<T> distributed(const Communicator& comm, const Csr<T>& a, Layout layout = Layout::rows) {
  const auto map = [&](std::int64_t size) {
    return IndexMap(comm, Partition::of_sizes(comm.all_gather(uneven_share(size).size())));
  };
  return distribute(some_entries(a), map(a.rows()), map(a.cols()), Grid(layout, comm.size()),
                    Team(1));
}

template <Scalar T>
void expect_entries(const DistCsr<T>& a, const Csr<T>& whole) {
  const Csr<T> gathered = gather_to_root(a, Team(1));
  if (own_rank() == 0) {
    EXPECT_EQ(dense_rows(rows_of(gathered)), dense_rows(rows_of(whole)));
  }
}

TEST(DistCsr, KeepsItsEntriesThroughEveryMove) {
  const MpiCommunicator comm(MPI_COMM_WORLD);
  const Csr<C> whole = rectangular<C>(31, 17).csr();
  for (const Layout layout : {Layout::rows, Layout::columns, Layout::grid}) {
    const DistCsr<C> a = distributed(comm, whole, layout);
    expect_entries(a, whole);
    expect_entries(make_host_matrix(a, Team(1))->entries(), whole);
    expect_entries(a, whole);
    expect_entries(redistribute(a, Grid(Layout::columns, comm.size()), Team(1)), whole);
    const DistCsr<C> by_rows = assembled(transpose(a, Team(1)), Team(1));
    const DistCsr<C> turned =
        pruned(copy_of(by_rows.local, Team(1)), by_rows.row_map, by_rows.column_map);
    EXPECT_TRUE(turned.row_map.ghosts().empty());
    expect_entries(turned, treadle::transpose(whole));
  }
}

TEST(DistCsr, OverlapCopiesTheRowsOfTheGhosts) {
  const MpiCommunicator comm(MPI_COMM_WORLD);
  const Csr<double> whole = convection<double>(7, 1, 0.5).csr();
  const DistCsr<double> a = distributed(comm, whole);
  const DistCsr<double> wide = with_overlap(a, Team(1));
  EXPECT_EQ(wide.local.rows, wide.local.cols);
  for (std::int64_t k = 0; k < a.column_map.size(); ++k) {
    const std::int64_t row = a.column_map.to_global(k);
    const std::int32_t i = wide.row_map.to_local(row);
    EXPECT_EQ(wide.local.length(i), rows_of(whole).length(row));
    for (const std::int32_t j : wide.local.columns_of(i)) {
      EXPECT_EQ(value_at(wide.local, i, j),
                value_at(rows_of(whole), row, wide.column_map.to_global(j)));
    }
  }
}

TEST(DistCsr, MirrorImagesShowAnyOneEntryThatIsChangedOrMissing) {
  const MpiCommunicator comm(MPI_COMM_WORLD);
  const auto is_symmetric = [&](const Csr<double>& whole) {
    const DistCsr<double> a = distributed(comm, whole);
    return comm.all(!find_asymmetry(Mirrored(a, Team(1)).rows(), Mirror::equal, Team(1)));
  };
  const Csr<double> grid = poisson(2, 3);
  EXPECT_TRUE(is_symmetric(grid));
  for (std::int64_t i = 0; i < grid.rows(); ++i) {
    for (auto k = grid.offsets()[i]; k < grid.offsets()[i + 1]; ++k) {
      const std::int64_t j = grid.columns()[k];
      Csr<double> changed = grid;
      changed.values()[k] += 1;
      EXPECT_EQ(is_symmetric(changed), i == j);
      const auto is_other = [&](auto row, auto column) { return row != i || column != j; };
      EXPECT_EQ(is_symmetric(entries_where(rows_of(grid), Team(1), is_other)), i == j);
    }
  }
}

TEST(DistCsr, NumbersGhostsThatAreCloseOrFarApart) {
  const MpiCommunicator comm(MPI_COMM_WORLD);
  for (const std::int64_t each : {100, 100'000'000}) {
    const IndexMap map(comm, Partition::even(each * comm.size(), comm.size()));
    std::vector<std::int64_t> global(300, map.first());
    for (std::int64_t k = 0; k < 400; ++k) global.push_back(k / 2 * 7'654'321 % map.global_size());
    std::vector<std::int32_t> local(global.size());
    const IndexMap ghosted = localise<std::int64_t>(map, global, local.data(), Team(1));
    EXPECT_EQ(std::ranges::adjacent_find(ghosted.ghosts(), std::greater_equal()),
              ghosted.ghosts().end());
    for (std::size_t k = 0; k < global.size(); ++k)
      EXPECT_EQ(ghosted.to_global(local[k]), global[k]);
  }
}

TEST(DistCsr, RowsOfOneRankAreDealtOutInTheirOrder) {
  const MpiCommunicator comm(MPI_COMM_WORLD);
  if (comm.size() == 1) return;
  const Csr<double> whole = poisson(2, 100);
  const IndexMap map(comm, Partition::of_sizes(comm.all_gather(comm.is_root() ? whole.rows() : 0)));
  const DistCsr<double> a =
      distribute(some_entries(whole), map, map, Grid(Layout::rows, comm.size()), Team(1));
  const auto migration = repartition(a.local, a.column_map, {whole.rows()}, Team(1));
  const DistCsr<double> moved = migration ? migration->moved(a, Team(1)) : a;
  EXPECT_NEAR(moved.local.rows, static_cast<double>(whole.rows()) / comm.size(), 50);
  expect_entries(moved, whole);
}

TEST(DistCsr, RAPIsThePlainProduct) {
  const MpiCommunicator comm(MPI_COMM_WORLD);
  const Csr<C> whole_a = convection<C>(7, 1, 0.5).csr();
  const Csr<C> whole_p = rectangular<C>(49, 13).csr();
  const DistCsr<C> p = distributed(comm, whole_p);
  const DistCsr<C> r = assembled(adjoint(p, Team(1)), Team(1));
  const Csr<C> coarse =
      gather_to_root(galerkin_product(r, distributed(comm, whole_a), p, Team(1)), Team(1));
  if (own_rank() == 0) {
    EXPECT_LT(galerkin_error(rows_of(coarse), rows_of(whole_a), rows_of(whole_p)), 1e-10);
  }
}

}  // namespace dist

}  // namespace

}  // namespace treadle::test
