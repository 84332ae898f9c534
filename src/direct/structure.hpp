// Chooses the kind of factors from the pattern of a matrix, and analyses it.
#pragma once

#include "direct/factors.hpp"
#include "direct/symbolic/analysis.hpp"
#include "sparse/ordering/matching.hpp"

namespace treadle::detail {

enum class Structure : std::uint8_t {
  cheapest,
  supernodal,  ///< also where the factors are very sparse
  one_tree,    ///< the same, with no block triangular form and no permuted rows
  any_pivots,  ///< L U with an ordering that bounds the fill wherever the pivots lie
};

struct Blueprint {
  Symmetry symmetry;
  Structure structure = Structure::cheapest;
  CholeskyOrdering ordering = CholeskyOrdering::automatic;
  double budget = HUGE_VAL;  ///< see OrderingOptions
  /// A Hermitian matrix that may be definite is taken for such if its factor is very sparse.
  bool may_be_definite = false;
};

/// May set the symmetry of the blueprint to `definite`. The `matching`, if there is one, is put on
/// the diagonal; or for a symmetric matrix, its pairs are kept together.
template <Scalar W>
AnyFactors<W> make_factors(const Rows<W>& a, Blueprint& blueprint, const Matching* matching,
                           const Team& team);

/// Whether the diagonal is too poor to pivot on. A saddle point's is not: its weak rows find their
/// partners nearby, while a matching would spoil its pattern.
template <Scalar W>
bool needs_matching(const ScaledRows<W>& a, const Team& team);

}  // namespace treadle::detail
