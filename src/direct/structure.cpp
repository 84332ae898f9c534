#include "direct/structure.hpp"

#include <numeric>

#include "direct/block_triangular.hpp"
#include "direct/multifrontal/multifrontal.hpp"
#include "direct/simplicial/cholesky.hpp"
#include "sparse/csr/symmetry.hpp"
#include "sparse/csr/transpose.hpp"
#include "sparse/ordering/column_orders.hpp"

namespace treadle::detail {
namespace {

template <Scalar W>
Graph graph_of_sum(const Rows<W>& a, const Team& team) {
  const Team some = team_for_passes(a, team);
  return Graph::of_sum(a, rows_of(transpose(a, some)), some);
}

/// Splits the cycles of the matching into pairs, and gives both rows of each the entries of either
/// (Duff and Pralet). They then share a front, where they can be a 2 x 2 pivot.
Csr<float> with_pairs_joined(const Pattern& a, const Matching& matching, const Team& team) {
  std::vector<int> partners(a.rows, -1);
  for (int start = 0; start < a.rows; ++start) {
    for (int i = start; partners[i] < 0; i = matching.columns[partners[i]]) {
      const int next = matching.columns[i];
      partners[partners[i] = partners[next] < 0 ? next : i] = i;
    }
  }
  const std::int64_t size = 4 * (a.nonzeros() + a.rows);
  Triplets<float> entries{a.rows, a.cols, Buffer<int>(size), Buffer<int>(size),
                          Buffer<float>(size, 1)};
  std::int64_t next = 0;
  const auto join = [&](int i, int j) {
    for (const int k : {0, 1, 2, 3}) {
      entries.row_indices[next] = k < 2 ? i : partners[i];
      entries.column_indices[next++] = k % 2 == 0 ? j : partners[j];
    }
  };
  for (int i = 0; i < a.rows; ++i) {
    join(i, i);
    for (const int j : a.columns_of(i)) join(i, j);
  }
  return assemble(std::move(entries), team);
}

Buffer<int> rows_in_order(const Elimination& tree) {
  Buffer<int> order(tree.graph.rows());
  int* next = order.data();
  for (const int node : tree.nodes) {
    for (const int row : tree.graph.rows_of(node)) *next++ = row;
  }
  return order;
}

template <Scalar W>
AnyFactors<W> factors_of(const Graph& graph, Blueprint& blueprint, const Team& team) {
  Symmetry& symmetry = blueprint.symmetry;
  const double flop_weight = sides_of(symmetry) * (kIsComplex<W> ? 4 : 1);
  Analysis analysis = analyse(graph, {blueprint.ordering, flop_weight, blueprint.budget}, team);
  const Elimination& tree = analysis.tree;
  if (blueprint.structure == Structure::cheapest && analysis.is_very_sparse()) {
    if (symmetry == Symmetry::hermitian && blueprint.may_be_definite) symmetry = Symmetry::definite;
    if (symmetry == Symmetry::definite)
      return std::make_unique<SimplicialCholesky<W>>(tree, analysis.ordering);
    if (symmetry == Symmetry::none) {
      FactorCost cost =
          simplicial_cost<W>(graph.rows(), 2.0 * tree.entries - graph.rows(), 2 * tree.flops);
      cost.ordering = analysis.ordering;
      return std::make_unique<SimplicialLu<W>>(rows_in_order(tree), cost);
    }
  }
  return std::make_unique<Multifrontal<W>>(std::make_shared<AssemblyTree>(std::move(analysis)),
                                           symmetry);
}

struct WeakRows {
  double all = 0;
  double unpaired = 0;  // with no fair entry whose mirror image is fair too

  friend WeakRows operator+(const WeakRows& a, const WeakRows& b) {
    return {a.all + b.all, a.unpaired + b.unpaired};
  }
};

}  // namespace

template <Scalar W>
AnyFactors<W> make_factors(const Rows<W>& a, Blueprint& blueprint, const Matching* matching,
                           const Team& team) {
  if (blueprint.structure == Structure::any_pivots) {
    const auto rows = static_cast<double>(a.rows);
    auto [order, entries, flops] =
        order_for_any_pivots(rows_of(transpose(a, team)), dense_length(rows));
    return std::make_unique<SimplicialLu<W>>(std::move(order),
                                             simplicial_cost<W>(rows, 2 * entries, flops));
  }
  if (matching && blueprint.symmetry != Symmetry::none) {
    return factors_of<W>(graph_of_sum(rows_of(with_pairs_joined(a, *matching, team)), team),
                         blueprint, team);
  }
  const bool may_permute =
      blueprint.symmetry == Symmetry::none && blueprint.structure != Structure::one_tree;
  const bool moves_rows = may_permute && matching && !std::ranges::is_sorted(matching->columns);
  if (!moves_rows && !find_asymmetry(a, Mirror::pattern, team_for_passes(a, team)))
    return factors_of<W>(Graph(a, team_for_passes(a, team)), blueprint, team);

  const auto whole = [&](const Rows<W>& block) {
    return factors_of<W>(graph_of_sum(block, team), blueprint, team);
  };
  if (!may_permute) return whole(a);
  Buffer<int> diagonal_rows(a.rows);
  for (int i = 0; i < a.rows; ++i) diagonal_rows[moves_rows ? matching->columns[i] : i] = i;
  const StrongComponents blocks = find_strong_components(a, diagonal_rows);
  if (blocks.count == 1 && !moves_rows) return whole(a);
  return std::make_unique<BlockTriangular<W>>(a, diagonal_rows, blocks, team, whole);
}

template <Scalar W>
bool needs_matching(const ScaledRows<W>& a, const Team& team) {
  const auto is_fair = [&](std::int64_t i, const W* entry) {
    return entry && max_norm(a.scaled(i, entry - a.values)) >= tuning::kFairPivot;
  };
  const WeakRows weak = sum_over_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    WeakRows found;
    for (; i < end; ++i) {
      if (is_fair(i, find_entry(a, i, i))) continue;
      const bool is_paired = std::ranges::any_of(a.columns_of(i), [&](const int& j) {
        return is_fair(i, a.values + (&j - a.columns)) && is_fair(j, find_entry(a, j, i));
      });
      found = found + WeakRows{1, is_paired ? 0.0 : 1.0};
    }
    return found;
  });
  return weak.unpaired > tuning::kMostUnpairedShare * weak.all ||
         2 * weak.all > static_cast<double>(a.rows);
}

TREADLE_INSTANTIATE_WIDE_FUNCTION(make_factors);
TREADLE_INSTANTIATE_WIDE_FUNCTION(needs_matching);

}  // namespace treadle::detail
