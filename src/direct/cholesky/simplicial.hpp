// Simplicial L D L', for a factor too sparse for supernodes. The unit diagonal of L avoids square
// roots, and keeps divisions out of the triangular solves.
#pragma once

#include "core/pool.hpp"
#include "direct/cholesky/factor.hpp"

namespace treadle::detail {

template <Scalar T>
class SimplicialFactor final : public Factor<T> {
 public:
  explicit SimplicialFactor(std::shared_ptr<const Analysis> analysis);

  void solve(const T* b, T* x, std::int64_t vectors, const Team& team) const override;
  double log_determinant() const override;

 private:
  SmallestPivot factorise(const Rows<T>& a, const FactorOptions& options,
                          const Team& team) override;

  template <int kVectors>
  void solve_batch(const T* b, T* x) const;

  const SimplicialPattern& pattern_;
  Buffer<int> rows_;
  Buffer<T> values_;
  Buffer<Real<T>> pivots_;
  Pool<T> work_space_;
};

}  // namespace treadle::detail
