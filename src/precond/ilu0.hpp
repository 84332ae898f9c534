// ILU(0): factors with the pattern of A, whose product equals A on that pattern and the diagonal.
// A pivot that vanishes is replaced by the largest entry of its row.
#pragma once

#include <fmt/core.h>

#include <atomic>
#include "precond/sweeps.hpp"

namespace treadle::detail {

/// Subtracts the rows above from row i, and returns its pivot.
template <Scalar T>
T eliminate_row(SweepFactors<T>& f, std::int64_t i, T pivot) {
  const Rows<T> l = f.lower.rows();
  const Rows<T> u = f.upper.rows();
  for (auto at = l.offsets[i]; at < l.offsets[i + 1]; ++at) {
    const std::int32_t k = l.columns[at];
    const T factor = l.values[at];
    for (TriangularFactor<T>* const side : {&f.lower, &f.upper}) {
      T* const row = side->entries.values().data() + side->rows().offsets[i];
      for_common(side->rows().columns_of(i), u.columns_of(k), [&](auto own, auto other) {
        row[own] -= factor * u.values[u.offsets[k] + other];
      });
    }
    pivot -= factor * value_at(u, k, i);
  }
  return pivot;
}

template <Scalar T>
AnyPrecond<T> make_ilu0(const Host& host, const PrecondMatrix<T>& matrix,
                        const PrecondOptions<T>& /*options*/) {
  const Rows<T>& a = matrix.csr.local;
  SweepFactors<T> f{{a, Sweep::down, host.team}, {a, Sweep::up, host.team}, Buffer<T>(a.rows)};
  std::atomic<std::int64_t> replaced = 0;
  f.lower.schedule.run([&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      T pivot = eliminate_row(f, i, value_at(a, i, i));
      if (const auto size = largest_in_row(a, i); std::abs(pivot) <= 16 * kEpsilon<T> * size) {
        pivot = size;
        ++replaced;
      }
      f.inverse_pivots[i] = inverse_or_zero(pivot);
      f.lower.scale_row(i, f.inverse_pivots[i]);
      f.upper.scale_row(i, f.inverse_pivots[i]);
    }
  });
  if (replaced > 0) f.remark = fmt::format("Zero pivots were replaced: {}.", replaced.load());
  return make_sweeps(std::move(f));
}

}  // namespace treadle::detail
