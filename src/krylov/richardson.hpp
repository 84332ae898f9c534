#pragma once

#include "krylov/cycle.hpp"

namespace treadle::detail {

/// One step of Richardson's iteration, x += M r. With the inverse by factors for M, that is a step
/// of iterative refinement.
template <class Space, Scalar T>
Status richardson_step(const Space& domain, const Space& range, const Operator<T>& a,
                       const Operator<T>& m, const Cycle<T>& cycle, const Monitor& monitor) {
  auto correction = domain.vector();
  auto image = range.vector();
  m.apply(cycle.r, correction.data());
  a.apply(correction.data(), image.data());
  domain.run(steps::Axpy<T, Real<T>>{cycle.x, correction.data(), cycle.unit});
  range.run(steps::Axpy<T, Real<T>>{cycle.r, image.data(), -1});
  monitor({norm_of(range, cycle.r)});
  return Status::halted;
}

}  // namespace treadle::detail
