#include "mpi/placed_matrix.hpp"

#include <utility>

#include "comm/router.hpp"

namespace treadle::detail {
namespace {

/// Also turns the indices of the entries into places.
template <Scalar T>
std::shared_ptr<const Placement> place_entries(const MpiCommunicator& comm, Triplets<T>& entries,
                                               Layout layout) {
  auto placement = std::make_shared<Placement>(place(ranks, layout, entries.rows, entries.cols,
                                                     entries.row_indices, entries.column_indices));
  for (std::int32_t& i : entries.row_indices) i = static_cast<std::int32_t>(placement->y.place(i));
  for (std::int32_t& j : entries.column_indices) {
    j = static_cast<std::int32_t>(placement->x.place(j));
  }
  return placement;
}

/// Sends each entry to the rank that is to hold it, and cuts what arrives.
template <Scalar T>
Cut<T> cut_on_holders(Triplets<T> entries, const Spread& spread, Layout layout, Exchange exchange) {
  const Grid grid(layout, spread.comm.size());
  Buffer<int> holders;
  spread.comm.together([&] { holders = Buffer<int>(entries.values.size()); });
  for (std::int64_t k = 0; k < holders.size(); ++k) {
    holders[k] = grid.holder(spread.y.owner(entries.row_indices[k]),
                             spread.x.owner(entries.column_indices[k]));
  }
  {
    const Router router(spread.ranks, std::move(holders));
    router.route(entries.row_indices);
    router.route(entries.column_indices);
    router.route(entries.values);
  }
  Cut<T> cut;
  spread.comm.together(
      [&] { cut = cut_at(std::move(entries), spread.window_for(exchange), spread.team); });
  return cut;
}

}  // namespace

template <Scalar T>
PlacedMatrix<T>::PlacedMatrix(const MpiCommunicator& comm, Triplets<T> entries, Layout layout,
                              Exchange exchange, const Team& team)
    : placement_(place_entries(ranks, entries, layout)),
      spread_{ranks, placement_->x.ranges(), placement_->y.ranges(), team} {
  distribute(std::move(entries), layout, exchange);
}

template <Scalar T>
PlacedMatrix<T>::PlacedMatrix(const MpiCommunicator& comm, const Rows<T>& rows,
                              const Portion& portion, Layout layout, Exchange exchange,
                              const Team& team)
    : placement_(portion.placement()),
      spread_{ranks, placement_->x.ranges(), placement_->y.ranges(), team} {
  Triplets<T> entries = triplets_of(rows, team);
  for (std::int32_t& i : entries.row_indices) i = static_cast<std::int32_t>(portion.row_place(i));
  for (std::int32_t& j : entries.column_indices) {
    j = static_cast<std::int32_t>(portion.column_place(j));
  }
  distribute(std::move(entries), layout, exchange);
}

template <Scalar T>
void PlacedMatrix<T>::distribute(Triplets<T> at_places, Layout layout, Exchange exchange) {
  check_exchange(layout, exchange);
  Cut<T> cut = cut_on_holders(std::move(at_places), spread_, layout, exchange);
  entries_ = spread_.comm.all_gather(cut.inside.nonzeros() + cut.border.nonzeros());
  product_ = product_by(exchange, std::move(cut),
                        holds_columns(layout) ? HeldBy::columns : HeldBy::rows, spread_);
}

template <Scalar T>
OwnRows<T> placed_rows(const MpiCommunicator& comm, Triplets<T> entries, Layout layout,
                       const Team& team) {
  const auto placement = place_entries(ranks, entries, layout);
  const Spread spread{ranks, placement->x.ranges(), placement->y.ranges(), team};
  return own_rows(cut_on_holders(std::move(entries), spread, Layout::rows, Exchange::neighbours),
                  {ranks, placement}, team);
}

#define TREADLE_INSTANTIATE(T)    \
  template class PlacedMatrix<T>; \
  template OwnRows<T> placed_rows(const MpiCommunicator&, Triplets<T>, Layout, const Team&);
TREADLE_INSTANTIATE(double)
TREADLE_INSTANTIATE(std::complex<double>)

}  // namespace treadle::detail
