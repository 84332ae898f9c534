#include "mpi/exchanges/exchange.hpp"

#include <memory>
#include <utility>

#include "dist/host_matrix.hpp"
#include "dist/numbering.hpp"
#include "mpi/exchanges/overlapped.hpp"
#include "mpi/exchanges/replicated.hpp"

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

template <Scalar T, class Product>
LaidOutProduct<T> laid_out(std::unique_ptr<Product> made) {
  const Matrix<T>* const block = &made->main_block();
  return {std::move(made), block};
}

}  // namespace

template <Scalar T>
LaidOutProduct<T> make_product(HeldMatrix<T> a) {
  if (a.exchange == Exchange::neighbours)
    return laid_out<T>(make_host_matrix(std::move(a.csr), a.team));
  const IndexMap rows = a.csr.row_map.without_ghosts();
  Csr<T> columns = with_global_rows(std::move(a.csr), a.team);
  if (a.exchange == Exchange::overlapped)
    return laid_out<T>(std::make_unique<OverlappedProduct<T>>(columns, rows, a.team));
  return laid_out<T>(
      std::make_unique<ReplicatedProduct<T>>(std::move(columns), rows, a.comm, a.exchange, a.team));
}

TREADLE_INSTANTIATE_FUNCTION(make_product);

}  // namespace treadle::detail
