// The polynomial in D^-1 A that damps the top of its spectrum best. It needs only products, so it
// runs on any back end, and is the same on any number of ranks.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numbers>
#include <span>
#include <tuple>
#include <vector>

#include "precond/spectrum.hpp"
#include "precond/tuning.hpp"

namespace treadle::detail {

namespace chebyshev_steps {

/// z = length m r
template <Scalar T>
struct FirstStep {
  T* z;
  const T* r;
  const T* m;
  Real<T> length;

  constexpr auto inputs() const { return std::tuple(r, m); }
  constexpr void operator()(std::int64_t i) const { z[i] = length * (m[i] * r[i]); }
};

/// With y = A z: z += length m (r - y)
template <Scalar T>
struct NextStep {
  T* z;
  const T* r;
  const T* y;
  const T* m;
  Real<T> length;

  constexpr auto inputs() const { return std::tuple(z, r, y, m); }
  constexpr void operator()(std::int64_t i) const { z[i] += length * (m[i] * (r[i] - y[i])); }
};

}  // namespace chebyshev_steps

/// Richardson steps whose lengths are the inverses of the polynomial's roots. It borrows its
/// arguments.
template <class Backend, Scalar T>
class ChebyshevIteration {
 public:
  ChebyshevIteration(const SpaceOf<Backend, T>& space, const Operator<T>& a,
                     const Spectrum<T>& spectrum, tuning::ChebyshevShape shape)
      : space_(space), a_(a), m_(std::span<const T>(spectrum.inverse_diagonal)) {
    const double top = spectrum.radius;
    const double bottom = top / shape.range;
    for (int k = 0; k < shape.degree; ++k) {
      const double cosine = std::cos(std::numbers::pi * (k + 0.5) / shape.degree);
      lengths_.push_back(static_cast<Real<T>>(2 / (top + bottom + (top - bottom) * cosine)));
    }
  }

  /// Sets z near the solution of A z = r, with `degree` - 1 products.
  void from_zero(const T* r, T* z) const {
    space_.run(chebyshev_steps::FirstStep<T>{z, r, m_.data(), lengths_.front()});
    improve(r, z, 1);
  }

  /// The same from the z at hand, with one product more.
  void improve(const T* r, T* z, std::size_t first_step = 0) const {
    auto y = space_.vector();
    for (std::size_t k = first_step; k < lengths_.size(); ++k) {
      a_.apply(z, y.data());
      space_.run(chebyshev_steps::NextStep<T>{z, r, y.data(), m_.data(), lengths_[k]});
    }
  }

 private:
  const SpaceOf<Backend, T>& space_;
  const Operator<T>& a_;
  MirrorOf<Backend, T> m_;
  std::vector<Real<T>> lengths_;
};

template <class Backend, Scalar T>
class Chebyshev final : public Precond<T> {
 public:
  Chebyshev(const Backend& backend, const PrecondMatrix<T>& a)
      : Precond<T>(a.op->rows()),
        space_(a.csr.row_map, backend),
        spectrum_(estimate_spectrum<T>({a.csr, Backend::kIsHost ? a.op : nullptr, a.hermitian},
                                       {backend.team})),
        iteration_(space_, *a.op, spectrum_, tuning::kChebyshevPrecond) {}

  void apply(const T* r, T* z) const override { iteration_.from_zero(r, z); }

 private:
  SpaceOf<Backend, T> space_;
  Spectrum<T> spectrum_;
  ChebyshevIteration<Backend, T> iteration_;
};

template <class Backend, Scalar T>
AnyPrecond<T> make_chebyshev(const Backend& backend, const PrecondMatrix<T>& a,
                             const PrecondOptions<T>& /*options*/) {
  return std::make_unique<Chebyshev<Backend, T>>(backend, a);
}

}  // namespace treadle::detail
