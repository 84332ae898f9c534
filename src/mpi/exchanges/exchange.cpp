#include "mpi/exchanges/exchange.hpp"

#include <memory>
#include <utility>

#include "dist/host_matrix.hpp"
#include "dist/numbering.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
Csr<T> with_global_rows(DistCsr<T> a, const Team& team) {
  const IndexMap rows = a.row_map;
  check_indexable(rows.global_size());
  Triplets<T> entries = triplets_of(std::exchange(a, DistCsr<T>(Csr<T>())).local, team);
  entries.rows = rows.global_size();
  for (std::int32_t& i : entries.row_indices) i = static_cast<std::int32_t>(rows.to_global(i));
  return assemble(std::move(entries), team);
}

}  // namespace

template <Scalar T>
LaidOutProduct<T> make_product(HeldMatrix<T> a) {
  if (a.exchange == Exchange::neighbours) {
    std::unique_ptr<HostMatrix<T>> matrix = make_host_matrix(std::move(a.csr), a.team);
    const Matrix<T>* const block = &matrix->main_block();
    return {std::move(matrix), block};
  }
  const IndexMap rows = a.csr.row_map.without_ghosts();
  Csr<T> columns = with_global_rows(std::move(a.csr), a.team);
  if (a.exchange == Exchange::overlapped) return overlapped_product(columns, rows, a.team);
  return replicated_product(std::move(columns), rows, a.comm, a.exchange, a.team);
}

TREADLE_INSTANTIATE_FUNCTION(make_product);

}  // namespace treadle::detail
