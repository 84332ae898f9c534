// IC(0): incomplete Cholesky factors of a Hermitian A, with its pattern. They are always definite,
// with the sign of the options: while a pivot has another, the diagonal is enlarged (Manteuffel).
#pragma once

#include <fmt/core.h>

#include <atomic>

#include "precond/jacobi.hpp"
#include "precond/sweeps.hpp"
#include "precond/tuning.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {

/// Row i of L, from that of A. Returns what it takes from the pivot.
template <Scalar T>
Real<T> factor_row(const Rows<T>& a, TriangularFactor<T>& lower, const T* inverse_pivots,
                   std::int64_t i) {
  const Rows<T> l = lower.rows();
  T* const row = lower.entries.values().data() + l.offsets[i];
  Real<T> taken = 0;
  for (std::int64_t at = 0; at < l.length(i); ++at) {
    const std::int32_t j = l.columns_of(i)[at];
    T entry = a.values[a.offsets[i] + at];
    for_common(l.columns_of(i).first(at), l.columns_of(j), [&](auto own, auto other) {
      const std::int64_t k = l.offsets[j] + other;
      entry -= row[own] * (conjugate(l.values[k]) * inverse_pivots[l.columns[k]]);
    });
    row[at] = entry;
    taken += std::real(entry * (conjugate(entry) * inverse_pivots[j]));
  }
  return taken;
}

template <Scalar T>
AnyPrecond<T> make_ic0(const Host& host, const PrecondMatrix<T>& matrix,
                       const PrecondOptions<T>& options) {
  using R = Real<T>;
  const Rows<T>& a = matrix.csr.local;
  const Team& team = host.team;
  const int sign = options.sign;
  const Buffer<T> jacobi = inverse_diagonal(a, team);
  TriangularFactor<T> lower(a, Sweep::down, team);
  Buffer<T> inverse_pivots(a.rows);
  const auto factor = [&](double shift) {
    std::atomic<bool> definite = true;
    lower.schedule.run([&](std::int64_t i, std::int64_t end) {
      for (; i < end && definite; ++i) {
        const R diagonal = std::abs(inverse_or_zero(jacobi[i])) * static_cast<R>(1 + shift);
        const R pivot = diagonal - sign * factor_row(a, lower, inverse_pivots.data(), i);
        if (!(pivot >= std::max(tuning::kLeastIcPivotShare, kEpsilon<T>) * diagonal))
          definite = false;
        inverse_pivots[i] = inverse_or_zero(sign * pivot);
      }
    });
    return definite.load();
  };
  double shift = 0;
  while (!factor(shift) && std::isfinite(shift)) shift = std::max(tuning::kFirstIcShift, 2 * shift);

  TriangularFactor<T> upper(rows_of(adjoint(lower.rows(), team)), Sweep::up, team);
  SweepFactors<T> f{std::move(lower), std::move(upper), std::move(inverse_pivots)};
  f.scale_rows(team);
  if (shift > 0) {
    f.remark = fmt::format("A pivot was bad, so the diagonal was shifted by {:.3g}%.", 100 * shift);
  }
  return make_sweeps(std::move(f));
}

}  // namespace treadle::detail
