// A matrix in any layout, from entries that may start on any rank. All calls are collective.
#pragma once

#include "dist/algebra.hpp"
#include "mpi/placement.hpp"
#include "mpi/product.hpp"

namespace treadle::detail {

template <Scalar T>
class PlacedMatrix {
 public:
  PlacedMatrix(const MpiCommunicator& comm, Triplets<T> entries, Layout layout, Exchange exchange,
               const Team& team);
  /// From rows that `placed_rows` gave for the same layout.
  PlacedMatrix(const MpiCommunicator& comm, const Rows<T>& rows, const Portion& portion,
               Layout layout, Exchange exchange, const Team& team);
  PlacedMatrix(const PlacedMatrix&) = delete;
  PlacedMatrix& operator=(const PlacedMatrix&) = delete;
  ~PlacedMatrix() = default;

  const Placement& placement() const { return *placement_; }
  const Spread& spread() const { return spread_; }
  const Matrix<T>& main_block() const { return product_->main_block(); }
  /// Of each rank, with repeated ones summed.
  const std::vector<std::int64_t>& entries() const { return entries_; }

  /// Leaves what it cannot do to the next check.
  void multiply(const T* x, T* y) { product_->multiply(x, y); }

 private:
  void distribute(Triplets<T> at_places, Layout layout, Exchange exchange);

  std::shared_ptr<const Placement> placement_;
  Spread spread_;
  std::vector<std::int64_t> entries_;
  std::unique_ptr<SpreadProduct<T>> product_;
};

/// The rows whose y the layout gives this rank. To be called within `together`.
template <Scalar T>
OwnRows<T> placed_rows(const MpiCommunicator& comm, Triplets<T> entries, Layout layout,
                       const Team& team);

}  // namespace treadle::detail
