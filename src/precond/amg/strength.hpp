// Strength of connection between the nodes of a matrix. A node is a row, or the rows of a block.
#pragma once

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

struct Strength {
  Csr<double> blocks;  ///< holds the pattern, unless that is the matrix's own
  Pattern pattern{};
  Buffer<float> shares;  ///< of each entry, in the largest coupling of its node
  /// That largest coupling, or 0 for a node so loosely coupled that a smoother alone will do.
  Buffer<double> peaks;
};

/// Only an entry of the other sign than the diagonal draws two unknowns towards the same value.
template <Scalar W>
double attraction(W entry, W inverse_diagonal) {
  return -std::real(entry * inverse_diagonal);
}

template <Scalar W>
Strength strength_of(const Rows<W>& a, int block, const Team& team);

}  // namespace treadle::detail
