// One run of a Krylov method, from a true residual until its monitor halts it or it breaks down.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>

#include "krylov/steps.hpp"

namespace treadle::detail {

template <Scalar T>
struct Cycle {
  T* x;
  T* r;  ///< (b - A x) / unit, which the method may overwrite
  /// Powers of two that keep sums of squares in range, and change no other bit. For CG and MINRES
  /// `unit` makes r . M r near 1, and to_norm_one |r| is near 1. For the other methods `unit` makes
  /// |r| near 1.
  Real<T> unit = 1;
  double to_norm_one = 1;

  /// With q = A p, moves x by `alpha` p. Returns the new |r|.
  template <class Space>
  double move(const Space& space, const T* p, const T* q, double alpha = 1) const {
    const steps::Move<T> step{x, r, p, q, static_cast<Real<T>>(alpha), unit, to_norm_one};
    return std::sqrt(space.total(space.run(step))[0]) / to_norm_one;
  }
};

/// What a method's recurrence says after an iteration.
struct Estimate {
  double residual;      ///< |r|
  double gradient = 1;  ///< only from LSMR: |A' r| over its first value
};

/// Called after each iteration, and says whether to go on.
using Monitor = std::function<bool(const Estimate&)>;

/// Why a cycle ended.
enum class Status : std::uint8_t {
  halted,  ///< by the monitor, or for want of anything left to do
  indefinite,
  singular,
  overflow,
  breakdown,  ///< a division by zero that says nothing about A
  stalled,    ///< another round would repeat the last one
};

}  // namespace treadle::detail
