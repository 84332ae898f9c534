// Systems that need no file.
#pragma once

#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "core/scalar.hpp"
#include "sparse/rows.hpp"

namespace treadle::detail {

/// The finite-difference Laplacian on a grid of `side` points along each of 2 or 3 axes, with zero
/// beyond its edges: 2 * dimensions on the diagonal, and -1 for each neighbour. A grid that exceeds
/// the index limit or the machine's memory is an Error.
Csr<double> poisson(int dimensions, std::int64_t side, const Team& team);

/// A times a vector of ones: the right-hand side whose solution is known.
template <Scalar T>
std::vector<T> row_sums(const Rows<T>& a, const Team& team) {
  std::vector<T> sums(a.rows);
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      sums[i] = std::accumulate(a.values + a.offsets[i], a.values + a.offsets[i + 1], T{});
    }
  });
  return sums;
}

/// Whether each of the `row_sums` is no more than its own rounding error, as for a Laplacian.
template <Scalar T>
bool rows_cancel(const Rows<T>& a, std::span<const T> sums) {
  for (std::int64_t i = 0; i < a.rows; ++i) {
    double size = 0;
    for (std::int64_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) size += std::abs(a.values[k]);
    if (!(std::abs(sums[i]) <= std::numeric_limits<Real<T>>::epsilon() * a.length(i) * size))
      return false;
  }
  return true;
}

}  // namespace treadle::detail
