// Preconditioners of the form z[i] = m[i] r[i], which a method folds into its own passes.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <limits>

#include "core/scalar.hpp"
#include "sparse/rows.hpp"

namespace treadle::detail {

/// 1 / size, kept finite for a subnormal size.
template <std::floating_point R>
R finite_inverse(R size) {
  return std::min(1 / size, std::numeric_limits<R>::max());
}

/// The same factor for every row, which costs no memory traffic.
template <std::floating_point R>
struct Uniform {
  R factor;
  constexpr R operator[](std::int64_t /*row*/) const { return factor; }
};

/// Real factors that all have the sign of the matrix's largest diagonal entry, so that they are
/// definite whatever the matrix is.
template <Scalar T>
class DiagonalScaling {
 public:
  /// 1 / |a(i, i)|. A zero on the diagonal counts as the largest entry there.
  static DiagonalScaling jacobi(const Rows<T>& a, const Team& team);

  /// No preconditioning: a power of two that only brings A to a convenient size.
  static DiagonalScaling identity(const Rows<T>& a, const Team& team);

  bool is_uniform() const { return factors_.empty(); }

  /// Returns `use(m)`, where m[i] is the factor of row i.
  template <class Use>
  auto visit(const Use& use) const {
    return is_uniform() ? use(uniform_) : use(factors_.data());
  }

 private:
  Buffer<Real<T>> factors_;
  Uniform<Real<T>> uniform_{1};
};

}  // namespace treadle::detail
