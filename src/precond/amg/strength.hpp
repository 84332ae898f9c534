// Strength of connection between the nodes of a matrix. A node is a row, or the rows of a block.
#pragma once

#include "core/scalar.hpp"
#include "dist/dist_csr.hpp"
#include "precond/tuning.hpp"

namespace treadle::detail {

struct Strength {
  Csr<double> blocks;  ///< holds the pattern, unless that is the matrix's own
  Pattern pattern{};
  Buffer<float> shares;  ///< each connection over the largest of its node
  /// That largest connection, or 0 for a node so diagonally dominant that a smoother alone will do.
  /// Other ranks' nodes have 0 too, and so join no aggregate here.
  Buffer<double> peaks;
};

/// -a(i, j) / a(i, i): as in classical AMG, only entries of the opposite sign are connections.
template <Scalar W>
double attraction(W entry, W inverse_diagonal) {
  return -std::real(entry * inverse_diagonal);
}

/// A longer row is a hub. Interpolating through one would make the next level dense.
inline std::int64_t hub_length(const Pattern& a) {
  return std::max(tuning::kLeastHubLength,
                  tuning::kHubRatio * a.nonzeros() / std::max<std::int64_t>(a.rows, 1));
}

/// Collective.
template <Scalar W>
Strength strength_of(const DistCsr<W>& a, int block, const Team& team);

}  // namespace treadle::detail
