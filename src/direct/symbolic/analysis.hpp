// Symbolic analysis for Cholesky: the fill-reducing ordering, and the shape and cost of L. It takes
// O(nnz(A)) memory.
#pragma once

#include <string>
#include <variant>

#include <treadle/direct/cholesky.hpp>

#include "direct/symbolic/elimination.hpp"
#include "direct/symbolic/supernodes.hpp"

namespace treadle::detail {

/// The symbolic form of a simplicial factor, which is stored in CSC.
struct SimplicialPattern {
  Buffer<int> parents;           ///< in the elimination tree
  Buffer<std::int64_t> offsets;  ///< CSC column pointers, without the diagonal
};

struct Analysis {
  Graph graph;
  Buffer<int> order;          ///< column j of L is row order[j] of A
  Buffer<int> inverse_order;  ///< inverse_order[order[j]] = j
  std::variant<SimplicialPattern, Supernodes> symbolic;
  CholeskyOrdering ordering;
  std::int64_t entries;
  double real_flops;

  template <Scalar T>
  CholeskyCost cost(const Team& team) const;
};

Analysis analyse(Graph graph, CholeskyOrdering wanted);

/// The same, given the elimination tree of the AMD ordering.
Analysis analyse(Graph graph, const Elimination& by_amd, CholeskyOrdering wanted);

/// Reorders with METIS if AMD's factor exceeds the memory limit and a smaller one might not.
template <Scalar T>
Analysis squeezed(Analysis analysis, std::optional<std::int64_t> max_memory, const Team& team);

/// The cost as a phrase that follows "the factor has" in a message.
std::string in_words(const CholeskyCost& cost);

/// Throws an Error with the figures unless the factor fits `max_memory`, or else what is available.
void check_fit(const CholeskyCost& cost, std::optional<std::int64_t> max_memory);

}  // namespace treadle::detail
