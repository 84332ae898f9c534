#pragma once

#include <cstdint>
#include <memory>

#include "dist/dist_csr.hpp"
#include "dist/operator.hpp"

namespace treadle::detail {

/// What a back end makes of a DistCsr: its entries, stored for fast products (SpMV).
template <Scalar T>
class MatrixOperator : public Operator<T> {
 public:
  /// The matrix that it was made from, exactly.
  virtual DistCsr<T> entries() const = 0;
  /// Of this rank.
  virtual std::int64_t nonzeros() const = 0;
  /// What this rank's share of a product takes on one core, roughly, even if a device does it.
  virtual double cycles() const { return 0; }
  virtual const MatrixOperator& diagonal_block() const { return *this; }
  /// Says that many products will follow.
  virtual void tune() const {}
  /// Takes a matrix of the same size in place, and returns false if it cannot.
  virtual bool update(const DistCsr<T>& /*a*/) { return false; }

 protected:
  explicit MatrixOperator(const DistCsr<T>& a)
      : Operator<T>(a.row_map.owned(), a.column_map.owned()) {}
};

template <Scalar T>
using AnyMatrix = std::unique_ptr<MatrixOperator<T>>;

/// Stores `a` in `slot`, in place if that can be done.
template <class Backend, Scalar T>
const MatrixOperator<T>* store(const DistCsr<T>& a, AnyMatrix<T>& slot, const Backend& backend) {
  if (!slot || !slot->update(a)) slot = backend.make_operator(a);
  return slot.get();
}

}  // namespace treadle::detail
