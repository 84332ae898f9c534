// The diagonal preconditioners: Jacobi, and none.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "precond/precond.hpp"

namespace treadle::detail {

/// The same factor for every row, which costs no memory traffic.
template <std::floating_point R>
struct Uniform {
  R factor;
  constexpr R operator[](std::int64_t /*row*/) const { return factor; }
};

template <Scalar F>
struct DiagonalFactors {
  Buffer<F> each;
  Real<F> uniform = 1;  ///< for every row, where `each` is empty
};

// These two have the sign of the matrix's largest diagonal entry, so that they are definite
// whatever the matrix is. They are collective.

/// 1 / |a(i, i)|. A zero on the diagonal counts as the largest entry there.
template <Scalar T>
DiagonalFactors<Real<T>> jacobi_factors(const DistCsr<T>& a, const Team& team);

/// No preconditioning: a power of two that only brings A to a convenient size.
template <Scalar T>
DiagonalFactors<Real<T>> identity_factors(const DistCsr<T>& a, const Team& team);

/// Collective. The inverse of the diagonal of A' A, where A is divided by its scale.
template <Scalar T>
DiagonalFactors<Real<T>> normal_factors(const DistCsr<T>& a, const PrecondOptions<T>& options);

/// 1 / a(i, i), with its sign or phase. A row without a diagonal gives its largest entry instead,
/// and an empty one gets 0.
template <Scalar T>
T inverse_diagonal_at(const Rows<T>& a, std::int64_t i) {
  const T diagonal = value_at(a, i, i);
  return inverse_or_zero(diagonal != T{} ? diagonal : T{largest_in_row(a, i)});
}

template <Scalar T>
Buffer<T> inverse_diagonal(const Rows<T>& a, const Team& team);

/// z[i] = m[i] r[i], with factors of type F.
template <class Backend, Scalar T, Scalar F = Real<T>>
class DiagonalScaling final : public Precond<T> {
 public:
  DiagonalScaling(const Backend& backend, const IndexMap& map, DiagonalFactors<F> factors)
      : Precond<T>(map.owned()),
        space_(map, backend),
        factors_(std::move(factors)),
        each_(std::span<const F>(factors_.each)) {}

  /// Returns `use(m)`, so that a method can fold m[i] into its own passes.
  template <class Use>
  auto visit(const Use& use) const {
    return factors_.each.empty() ? use(Uniform<Real<T>>{factors_.uniform})
                                 : use(static_cast<const F*>(each_.data()));
  }

  void apply(const T* r, T* z) const override {
    visit([&]<class Diagonal>(Diagonal m) { space_.run(steps::ScaleRows<T, Diagonal>{z, r, m}); });
  }

 private:
  SpaceOf<Backend, T> space_;
  DiagonalFactors<F> factors_;
  MirrorOf<Backend, F> each_;
};

template <class Backend, Scalar T>
AnyPrecond<T> make_jacobi(const Backend& backend, const PrecondMatrix<T>& a,
                          const PrecondOptions<T>& options) {
  const IndexMap& map = a.csr.column_map;
  if (options.family == Family::least_squares) {
    return std::make_unique<DiagonalScaling<Backend, T>>(backend, map,
                                                         normal_factors(a.csr, options));
  }
  if (is_lanczos(options.family)) {
    return std::make_unique<DiagonalScaling<Backend, T>>(backend, map,
                                                         jacobi_factors(a.csr, backend.team));
  }
  return std::make_unique<DiagonalScaling<Backend, T, T>>(
      backend, map, DiagonalFactors<T>{inverse_diagonal(a.csr.local, backend.team)});
}

/// A multiple of the identity, with the size of the inverse.
template <class Backend, Scalar T>
AnyPrecond<T> make_identity(const Backend& backend, const PrecondMatrix<T>& a,
                            const PrecondOptions<T>& options) {
  DiagonalFactors<Real<T>> factors{
      .uniform = options.family == Family::least_squares ? 1 : 1 / options.scale};
  if (options.family == Family::cg && a.op) factors = identity_factors(a.csr, backend.team);
  return std::make_unique<DiagonalScaling<Backend, T>>(backend, a.csr.column_map,
                                                       std::move(factors));
}

}  // namespace treadle::detail
