// The algebra of the distributed matrix, against that of the whole.
#include <gtest/gtest.h>

#include <treadle/sparse/operations.hpp>

#include "dist/algebra.hpp"
#include "dist/host_matrix.hpp"
#include "dist/overlap.hpp"
#include "dist/redistribute.hpp"
#include "mpi/held_matrix.hpp"
#include "mpi/own_lines.hpp"
#include "solve/plain_algebra.hpp"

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
