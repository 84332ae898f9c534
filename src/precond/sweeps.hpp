// Preconditioners of the form (D + L) D^-1 (D + U), which are applied by a forward and a backward
// triangular sweep, each with level scheduling.
#pragma once

#include <algorithm>
#include <string>

#include "precond/precond.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/ordering/level_schedule.hpp"

namespace treadle::detail {

/// The entries on one side of the diagonal, and the order in which their rows can be taken.
template <Scalar T>
struct TriangularFactor {
  TriangularFactor(const Rows<T>& a, Sweep sweep, const Team& team)
      : entries(entries_where(
            a, team,
            [=](std::int64_t i, std::int64_t j) { return sweep == Sweep::down ? j < i : j > i; })),
        schedule(rows(), sweep, team) {}

  Rows<T> rows() const { return rows_of(entries); }
  void scale_row(std::int64_t i, T factor) {
    for (auto k = rows().offsets[i]; k < rows().offsets[i + 1]; ++k) entries.values()[k] *= factor;
  }

  Csr<T> entries;
  LevelSchedule schedule;
};

template <Scalar T>
struct SweepFactors {
  TriangularFactor<T> lower;  ///< D^-1 L
  TriangularFactor<T> upper;  ///< D^-1 U
  Buffer<T> inverse_pivots;
  std::string remark;

  /// For factors that hold L and U themselves so far.
  void scale_rows(const Team& team) {
    for_rows(lower.rows(), team, [&](std::int64_t i, std::int64_t end) {
      for (; i < end; ++i) {
        lower.scale_row(i, inverse_pivots[i]);
        upper.scale_row(i, inverse_pivots[i]);
      }
    });
  }
};

template <Scalar T>
AnyPrecond<T> make_sweeps(SweepFactors<T> factors);

/// Calls `meet(i, j)` wherever a[i] equals b[j], in rising order. It walks the shorter list, so
/// that a dense row does not make a factorisation quadratic.
template <class Meet>
void for_common(std::span<const std::int32_t> a, std::span<const std::int32_t> b,
                const Meet& meet) {
  const bool swapped = b.size() < a.size();
  if (swapped) std::swap(a, b);
  auto found = b.begin();
  for (std::int64_t i = 0; i < std::ssize(a); ++i) {
    found = std::lower_bound(found, b.end(), a[i]);
    if (found == b.end()) return;
    const std::int64_t j = found - b.begin();
    if (*found == a[i]) meet(swapped ? j : i, swapped ? i : j);
  }
}

}  // namespace treadle::detail
