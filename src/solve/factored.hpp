#pragma once

#include <vector>

#include "direct/lu.hpp"
#include "precond/inverse.hpp"

namespace treadle::detail {

/// LU factors as an inverse. For least squares they are those of [d I, A; A', -d I], which gives
/// the x that minimises |r - A x|^2 + d^2 |x|^2. Refinement then takes out the small d.
template <Scalar T>
class Factored final : public Inverse<T> {
 public:
  /// Only orders the matrix. `column_scales` ask for least squares, and bring the entries near 1.
  Factored(const Target<T>& a, std::vector<double> column_scales);

  Lu<Wide<T>>& lu() { return lu_; }

  void apply(const T* r, T* z) const override;

 private:
  std::int64_t rows_;
  std::vector<double> column_scales_;
  Lu<Wide<T>> lu_;
};

}  // namespace treadle::detail
