#pragma once

#include <vector>

#include "direct/lu/lu.hpp"
#include "precond/inverse.hpp"

namespace treadle::detail {

/// Least squares factors [d I, A; A', -e I], which gives the x that minimises
/// |r - A x|^2 + d e |x|^2.
enum class LuForm : std::uint8_t {
  square,     ///< A itself
  full_rank,  ///< the smaller of the two blocks is zero
  damped,     ///< for any rank; refinement takes out the damping, but for tiny singular values
};

/// LU factors as an inverse.
template <Scalar T>
class Factored final : public Inverse<T> {
 public:
  /// Only orders the matrix. `column_scales` are for least squares, and bring the entries near 1.
  Factored(const Target<T>& a, LuForm form, std::vector<double> column_scales);

  Lu<Wide<T>>& lu() { return lu_; }

  void apply(const T* r, T* z) const override;
  void apply_normal(const T* g, T* z) const override;

 private:
  void solve(std::vector<Wide<T>> work, T* z) const;

  Team team_;
  std::int64_t rows_;
  std::vector<double> column_scales_;
  Lu<Wide<T>> lu_;
  Csr<Wide<T>> adjoint_;  // only of a wide matrix of full rank
};

}  // namespace treadle::detail
