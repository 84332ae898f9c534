// Strength of connection between the nodes of a matrix. A node is a row, or the rows of a block.
#pragma once

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

struct Strength {
  Csr<double> blocks;  ///< holds the pattern, unless that is the matrix's own
  Pattern pattern{};
  Buffer<float> shares;  ///< each connection over the largest of its node
  /// That largest connection, or 0 for a node so diagonally dominant that a smoother alone will do.
  Buffer<double> peaks;
};

/// -a(i, j) / a(i, i): as in classical AMG, only entries of the opposite sign are connections.
template <Scalar W>
double attraction(W entry, W inverse_diagonal) {
  return -std::real(entry * inverse_diagonal);
}

template <Scalar W>
Strength strength_of(const Rows<W>& a, int block, const Team& team);

}  // namespace treadle::detail
