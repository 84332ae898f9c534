// Systems that need no file.
#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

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

}  // namespace treadle::detail
