#pragma once

#include <vector>

#include "direct/qr/qr.hpp"
#include "precond/inverse.hpp"
#include "solve/facts.hpp"

namespace treadle::detail {

/// The pseudoinverse by the seminormal equations: (A' A)^-1 A' for a tall matrix and A' (A A')^-1
/// for a wide one, where QR gives the factor of the product. With refinement that is as accurate as
/// QR itself (Bjorck).
template <Scalar T>
class QrInverse final : public Inverse<T> {
 public:
  /// `column_weights` bring the columns to length 1.
  QrInverse(const Target<T>& a, const Real<T>* column_weights);

  static double bytes(const Facts& a);

  bool has_full_rank() const { return triangle_.has_full_rank(kEpsilon<T>); }

  void apply(const T* r, T* z) const override;
  void apply_normal(const T* g, T* z) const override;

 private:
  using W = Wide<T>;

  void solve_normal(std::vector<W> y, T* z) const;

  Team team_;
  bool is_tall_;
  Csr<W> tall_;                 // A or its adjoint
  std::vector<double> scales_;  // of its columns
  QrTriangle<W> triangle_;
};

}  // namespace treadle::detail
