#include "mpi/mumps/preparation.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <vector>

#include "comm/gather.hpp"
#include "direct/structure.hpp"
#include "direct/tuning.hpp"
#include "dist/redistribute.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {
namespace {

/// scale / size, as a power of two that stays normal.
double scale_over(double scale, double size) {
  return std::clamp(scale / power_of_two_below<double>(size), DBL_MIN, 1 / DBL_MIN);
}

double largest_term(const Rows<double>& a, std::int64_t i, const Buffer<double>& columns) {
  double most = 0;
  for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
    most = std::max(most, a.values[k] * columns[a.columns[k]]);
  return most;
}

Buffer<double> first_scales(const DistCsr<double>& sizes, Symmetry symmetry, ScalingStart start,
                            const Team& team) {
  Buffer<double> scales(sizes.column_map.size(), 1);
  if (start == ScalingStart::matching) {
    const Csr<double> whole = gather_to_root(sizes, team);
    const Matching matching =
        sizes.comm().is_root() ? heaviest_matching(rows_of(whole)) : Matching();
    Buffer<double> all(whole.rows());
    for (std::int64_t j = 0; j < all.size(); ++j) {
      const int column = matching.column_exponents[j];
      const int exponent =
          symmetry == Symmetry::none ? column : (matching.row_exponents[j] + column) / 2;
      all[j] = std::ldexp(1.0, std::clamp(exponent, -1000, 1000));
    }
    std::ranges::copy(scatter_from_root(sizes.column_map, all.data()), scales.begin());
  } else if (symmetry != Symmetry::none) {
    for (std::int64_t i = 0; i < sizes.local.rows; ++i) {
      const double diagonal = value_at(sizes.local, i, i);
      scales[i] = diagonal > 0 ? scale_over(1, std::sqrt(diagonal)) : 0;
    }
  }
  sizes.column_map.update_ghosts(scales.data());
  return scales;
}

/// A row without a diagonal follows those that have one. Then comes Ruiz's iteration.
void balance_on_ranks(const DistCsr<double>& sizes, Buffer<double>& scales) {
  const Rows<double>& a = sizes.local;
  for (int pass = 0; pass <= tuning::kMostScalingPasses; ++pass) {
    const Buffer<double> old = scales;
    bool is_uneven = pass == 0;
    for (std::int64_t i = 0; i < a.rows; ++i) {
      const double most = largest_term(a, i, old);
      if (pass > 0) {
        const double scaled = most * old[i];
        scales[i] = scale_over(old[i], std::sqrt(scaled));
        is_uneven = is_uneven || (scaled > 0 && (scaled < 1.0 / 4 || scaled > 16));
      } else if (old[i] == 0) {
        scales[i] = scale_over(1, most);
      }
    }
    sizes.column_map.update_ghosts(scales.data());
    if (!sizes.comm().any(is_uneven)) return;
  }
}

Scaling by_rows_then_columns(const DistCsr<double>& sizes, const Buffer<double>& start) {
  const Rows<double>& a = sizes.local;
  Scaling found{Buffer<double>(a.rows), Buffer<double>(start.size(), 0)};
  for (std::int64_t i = 0; i < a.rows; ++i) {
    found.rows[i] = scale_over(1, largest_term(a, i, start));
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      double& largest = found.columns[a.columns[k]];
      largest = std::max(largest, a.values[k] * found.rows[i]);
    }
  }
  sizes.column_map.accumulate_ghosts(found.columns.data(), std::ranges::max);
  for (double& largest : found.columns) largest = scale_over(1, largest);
  sizes.column_map.update_ghosts(found.columns.data());
  return found;
}

/// Moves row i to `diagonals[i]`, if the matrix needs that.
bool match_rows(Csr<double>& a, std::vector<int>& diagonals, const Team& team) {
  if (!needs_matching(equilibrate(rows_of(a), Symmetry::none, nullptr, team).of(rows_of(a)), team))
    return false;
  diagonals = heaviest_matching(rows_of(a)).columns;
  Triplets<double> entries = triplets_of(rows_of(a), team);
  a = {};
  for (int& row : entries.row_indices) row = diagonals[row];
  a = assemble(std::move(entries), team);
  return true;
}

}  // namespace

RootOrdering order_on_root(const DistCsr<double>& sizes, Symmetry symmetry,
                           const OrderingOptions& options, const Team& team) {
  const auto to_global = [&](int natural) {
    return static_cast<int>(sizes.row_map.partition().to_global(natural));
  };
  RootOrdering found;
  Csr<double> whole = gather_to_root(sizes, team);
  std::vector<int> diagonals(whole.rows());
  std::iota(diagonals.begin(), diagonals.end(), 0);
  if (sizes.comm().is_root()) {
    found.is_matched = symmetry == Symmetry::none && match_rows(whole, diagonals, team);
    const Graph graph =
        Graph::of_sum(rows_of(whole), rows_of(transpose(rows_of(whole), team)), team);
    whole = {};
    const auto [tree, ordering] = analyse(graph, options, team);
    found.cost = {static_cast<double>(tree.entries), tree.flops, 0, 0, ordering};
    found.columns = Buffer<int>(graph.rows());
    int* next = found.columns.data();
    for (const int node : tree.nodes)
      next = std::ranges::transform(tree.graph.rows_of(node), next, to_global).out;
  }
  std::ranges::transform(diagonals, diagonals.begin(), to_global);
  found.diagonals = scatter_from_root(sizes.row_map, diagonals.data());
  found.is_matched = sizes.comm().any(found.is_matched);
  found.cost = sizes.comm().broadcast(found.cost);
  return found;
}

Scaling equilibrate_on_ranks(const DistCsr<double>& sizes, Symmetry symmetry, ScalingStart start,
                             const Team& team) {
  Buffer<double> scales = first_scales(sizes, symmetry, start, team);
  if (symmetry == Symmetry::none) return by_rows_then_columns(sizes, scales);
  if (symmetry != Symmetry::definite) balance_on_ranks(sizes, scales);
  return {scales, std::move(scales)};
}

}  // namespace treadle::detail
