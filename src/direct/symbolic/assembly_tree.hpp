// The symbolic factorisation that the multifrontal method works to. It holds for any values.
#pragma once

#include <span>
#include <vector>

#include "direct/symbolic/analysis.hpp"
#include "direct/symbolic/groups.hpp"

namespace treadle::detail {

class AssemblyTree {
 public:
  /// Takes memory of about the graph's own size.
  explicit AssemblyTree(Analysis analysis);

  /// Lists the rows of the supernodes, and the groups, unless that has been done.
  void complete();

  int columns() const { return static_cast<int>(order.size()); }
  /// Once it is complete.
  double bytes() const;

  /// The rows below a supernode's own, sorted.
  std::span<const int> rows_below(const Supernode& node) const {
    return {rows_.data() + node.rows_start, static_cast<std::size_t>(node.below)};
  }

  CholeskyOrdering ordering;
  std::int64_t entries;  ///< of L, with the diagonal and without the zeros of amalgamation
  double flops;          ///< of Cholesky
  Supernodes supernodes;
  Buffer<int> order;           ///< column j of L is row order[j] of A
  Buffer<int> places;          ///< places[order[j]] = j
  std::vector<bool> is_dense;  ///< by column of L
  Groups groups;

 private:
  void list_rows();

  Graph graph_;  // until it is complete
  Buffer<int> rows_;
};

}  // namespace treadle::detail
